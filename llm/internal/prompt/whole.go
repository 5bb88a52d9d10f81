package prompt

import (
	"context"

	"ripple/internal/data/impact"
)

// mostOwnSearches is the most changed symbols that each get a search of their own for tests. In a larger change
// they share one, since each search may cover the whole change.
const mostOwnSearches = 150

// account is what the graph says of the whole change.
type account struct {
	checks   []impact.Check
	chapters []impact.Chapter
	// symbols holds what is altered in each file.
	symbols map[string][]impact.Changed
	// radii is nil unless the change has more than [mostOwnSearches] symbols.
	radii map[impact.Changed]impact.Radius
}

// whole returns the account of the whole change, which is worked out once.
func (b *Builder) whole(ctx context.Context) (account, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.account == nil {
		report, err := b.Analysis().Report(ctx, 1)
		if err != nil {
			return account{}, err
		}
		b.account = &account{checks: report.Checks, chapters: report.Chapters, symbols: map[string][]impact.Changed{}}
		for _, r := range report.Symbols {
			if r.Change != impact.Cosmetic {
				b.account.symbols[r.File] = append(b.account.symbols[r.File], r.Changed)
			}
		}
		if len(report.Symbols) > mostOwnSearches {
			b.account.radii = map[impact.Changed]impact.Radius{}
			for _, r := range report.Symbols {
				b.account.radii[r.Changed] = r
			}
		}
	}
	return *b.account, nil
}

// Chapters returns the chapters of the change, or none if the graph fails.
func (b *Builder) Chapters(ctx context.Context) []impact.Chapter {
	all, _ := b.whole(ctx) // each prompt reports its failure
	return all.chapters
}

// radius returns what a symbol reaches, with its direct callers.
func (b *Builder) radius(ctx context.Context, c impact.Changed) (impact.Radius, error) {
	all, _ := b.whole(ctx) // the checks report its failure
	if r, ok := all.radii[c]; ok {
		return r, nil
	}
	return b.Analysis().Radius(ctx, c, 1, nil)
}

package prompt

import (
	"slices"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/llm/tokens"
)

// Batch is what one request reviews: a chapter, or as much of one as leaves room for its context.
type Batch struct {
	Units []Unit
	// Alike lists the hunks that only repeat the edit of the last units. The request stands for them without showing them.
	Alike []Unit
	// isHarmless is true when the edits cannot alter what the code does, as in a rename, and so need no evidence.
	isHarmless bool
}

// Size counts the hunks, or parts of hunks, that the batch stands for.
func (b Batch) Size() int { return len(b.Units) + len(b.Alike) }

// Covers reports whether one of the units shows a line.
func (b Batch) Covers(side change.Side, path string, line int) bool {
	return slices.ContainsFunc(b.Units, func(u Unit) bool { return u.Covers(side, path, line) })
}

// Batches groups the wanted hunks by chapter. Hunks that are in no chapter follow, file by file.
func (b *Builder) Batches(chapters []impact.Chapter, wanted []Unit) ([]Batch, error) {
	left := map[*change.Hunk]bool{}
	for _, u := range wanted {
		left[u.Hunk] = true
	}
	take := func(c impact.Chapter) (units []Unit) {
		for _, p := range c.Parts {
			if left[p.Hunk] {
				left[p.Hunk], units = false, append(units, Unit{File: p.Of, Hunk: p.Hunk})
			}
		}
		return units
	}
	var groups []Batch
	for _, c := range chapters {
		group := Batch{Units: take(c), isHarmless: c.Mechanical && !c.Repeated}
		isPattern := func(other impact.Chapter) bool { return other.Mechanical && other.Title == c.ExceptionTo }
		if c.Mechanical {
			group.Units, group.Alike = examples(group.Units)
		} else if c.ExceptionTo != "" && slices.ContainsFunc(chapters, isPattern) {
			shown, alike := examples(take(chapters[slices.IndexFunc(chapters, isPattern)]))
			group.Units, group.Alike = append(group.Units, shown...), alike
		}
		groups = append(groups, group)
	}
	groups = foldHarmless(groups)
	var file *change.File
	for _, u := range slices.DeleteFunc(slices.Clone(wanted), func(u Unit) bool { return !left[u.Hunk] }) {
		if u.File != file {
			file, groups = u.File, append(groups, Batch{})
		}
		last := &groups[len(groups)-1]
		last.Units = append(last.Units, u)
	}
	var batches []Batch
	for _, group := range groups {
		parts, err := b.pack(group)
		if err != nil {
			return nil, err
		}
		batches = append(batches, parts...)
	}
	return batches, nil
}

// foldHarmless moves the hunks of a small harmless chapter to the group that reviews their file. A model that sees a new
// call but not the new import above it reports that import as missing.
func foldHarmless(groups []Batch) []Batch {
	home := map[*change.File]int{}
	for i, group := range slices.Backward(groups) {
		for _, u := range group.Units {
			if !group.isHarmless {
				home[u.File] = i
			}
		}
	}
	for i, group := range groups {
		if !group.isHarmless || len(group.Alike) > 0 {
			continue
		}
		groups[i].Units = nil
		for _, u := range group.Units {
			to, isReviewed := home[u.File]
			if !isReviewed {
				to = i
			}
			groups[to].Units = append(groups[to].Units, u)
		}
	}
	return groups
}

// examples divides the hunks of a pattern into those that show it and the rest.
func examples(units []Unit) (shown, alike []Unit) {
	const most, mostLines = 5, 60
	n, lines := 0, 0
	for n < min(len(units), most) && lines < mostLines {
		n, lines = n+1, lines+len(units[n].Hunk.Lines)
	}
	return units[:n:n], units[n:]
}

// pack cuts a group into as few batches as leave each a third of its room for context.
func (b *Builder) pack(group Batch) (batches []Batch, err error) {
	room, used := b.room()*2/3, 0
	for _, whole := range group.Units {
		units, err := b.split(whole)
		if err != nil {
			return nil, err
		}
		for _, u := range units {
			cost := u.tokens + titleRoom + tokens.Count(u.File.Path)
			if used += cost; len(batches) == 0 || used > room {
				batches, used = append(batches, Batch{isHarmless: group.isHarmless}), cost
			}
			last := &batches[len(batches)-1]
			last.Units = append(last.Units, u)
		}
	}
	if len(batches) > 0 {
		batches[len(batches)-1].Alike = group.Alike
	}
	return batches, nil
}

// room returns the tokens that a review's request has for code.
func (b *Builder) room() int {
	return b.Budget - tokens.Count(reviewInstructions+b.teamRules()) - omissionRoom
}

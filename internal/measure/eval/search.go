package eval

import (
	"context"
	"slices"
	"strings"

	"ripple/internal/data/symbol"
	"ripple/internal/measure/eval/report"
)

const searchResults = 20

var searchQuality = benchmark{
	report.Table{
		Name: "search", Title: "Search",
		Method: "A row is a query. It scores 1 / the rank of the first expected symbol in `ripple search`, or 0 if none is in the first 20. " +
			"`with members` also takes a member of an expected type.",
		Measures: []report.Measure{
			{Name: "mean reciprocal rank", Format: report.Decimal, Of: report.Ratio("reciprocal_rank", report.Count), Key: true},
			{Name: "with members", Format: report.Decimal, Of: report.Ratio("with_members", report.Count)},
			{Name: "first", Of: report.Ratio("first", report.Count)},
		},
	},
	func(_ context.Context, p *project) ([]step, error) {
		return []step{p.pinnedStep("", rankSearches)}, nil
	},
}

func rankSearches(ctx context.Context, s subject) (rows []row, err error) {
	if len(s.Searches) == 0 {
		return nil, skipped("the config lists no searches")
	}
	for _, search := range s.Searches {
		matches, err := s.analysis.Head.Search(ctx, search.Query, searchResults)
		if err != nil {
			return nil, err
		}
		rank := 1 + slices.IndexFunc(matches, func(m symbol.Match) bool { return search.Expect.matches(m.Symbol) })
		ofMember := 1 + slices.IndexFunc(matches, func(m symbol.Match) bool {
			owner := m.Symbol
			owner.Name, _, _ = strings.Cut(m.Name, ".")
			return search.Expect.matches(m.Symbol) || search.Expect.matches(owner)
		})
		r := row{Subject: search.Query, Values: values{
			"rank": float64(rank), "first": float64(oneIf(rank == 1)), "reciprocal_rank": reciprocal(rank), "with_members": reciprocal(ofMember),
		}}
		if rank != 1 && len(matches) > 0 {
			r.Note = "the first is " + matches[0].File + "::" + matches[0].Name
		}
		rows = append(rows, r)
	}
	return rows, nil
}

func reciprocal(rank int) float64 {
	if rank == 0 {
		return 0
	}
	return 1 / float64(rank)
}

package review

import (
	"errors"
	"slices"
	"strings"

	"ripple/graph"
	"ripple/internal/app/review/suggestion"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
)

var (
	errLinesChanged = errors.New("its lines have changed since it was made")
	errNoNewLines   = errors.New("the finding is not on lines of the new code")
)

// suggestionChecker checks suggestions against the files of one change. It remembers its answers, since each costs a parse.
// Its zero value is ready. It is not safe for concurrent use.
type suggestionChecker struct {
	clean  map[*source]bool
	fitted map[proposal]fitting
}

type proposal struct {
	file        *source
	first, last int
	code        string
	byHand      bool
}

type fitting struct {
	code string
	err  error
}

// offer gives a finding its saved suggestion, or the reason for dropping it. Every suggestion that is applied,
// exported or posted comes through here, whoever made it and whichever release saved it. The saved text is never changed.
func (r *Review) offer(f *finding.Finding, saved *record, at place, found bool) {
	code := saved.text().Suggestion
	if code == "" {
		return
	}
	result := fitting{code: code}
	switch {
	case !found || !slices.Equal(at.lines, saved.Anchor.Lines): // it would undo even a change of indentation
		result.err = errLinesChanged
	case f.Side != change.Old && f.Line > 0:
		result = r.suggestionChecker.fit(proposal{r.locator.source(f.Side, f.File), f.Line, f.EndLine, code, saved.suggestedByHand()})
	case f.Source != finding.User: // the user's is shown as an example, which nothing applies
		result.err = errNoNewLines
	}
	if result.err != nil {
		f.Dropped = finding.Dropped{Code: code, Reason: result.err.Error()}
		return
	}
	f.Suggestion = result.code
}

func (t *suggestionChecker) fit(p proposal) fitting {
	if result, ok := t.fitted[p]; ok {
		return result
	}
	if t.fitted == nil {
		t.fitted, t.clean = map[proposal]fitting{}, map[*source]bool{}
	}
	parses := func(lines []string) bool {
		clean, _ := graph.Parses(p.file.path, []byte(strings.Join(lines, "\n")+"\n"))
		return clean
	}
	if _, ok := t.clean[p.file]; !ok {
		t.clean[p.file] = parses(p.file.lines)
	}
	place := suggestion.Place{Path: p.file.path, Lines: p.file.lines, First: p.first, Last: p.last, ByHand: p.byHand}
	if t.clean[p.file] {
		place.Parses = parses
	}
	code, err := place.Fit(p.code)
	t.fitted[p] = fitting{code, err}
	return t.fitted[p]
}

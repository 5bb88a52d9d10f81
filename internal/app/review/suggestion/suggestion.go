// Package suggestion decides whether suggested code may replace some lines of a file, whoever suggested it.
//
// Invariant: what [Place.Fit] returns can be written over those lines as it is. Only mistakes with one reading are
// repaired: a fence around the code, lost indentation, and neighbouring lines given as context.
package suggestion

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The reasons for dropping a suggestion. Each completes "The suggestion is dropped: ".
var (
	errEmpty    = errors.New("it holds no code")
	errSame     = errors.New("it changes nothing")
	errHidden   = errors.New("it would write a placeholder over a secret or other hidden text")
	errElided   = errors.New("it has a placeholder where unchanged code should be")
	errRepeats  = errors.New("it repeats a line beside the ones that it replaces")
	errFences   = errors.New("it would remove or unbalance the file's code fences")
	errDiff     = errors.New("it is a diff or a numbered listing, not the new lines")
	errProse    = errors.New("it is prose, not code")
	errNoSyntax = errors.New("the file would no longer parse")
)

// Place is the lines that a suggestion replaces.
type Place struct {
	Path string
	// Lines are all the file's lines, without their endings. First and Last count from 1, and lie within them.
	Lines       []string
	First, Last int
	// ByHand is true for what the user typed, whose indentation is meant.
	ByHand bool
	// Parses reports whether a version of the file is free of syntax errors. It is nil if that says nothing,
	// because the language is unknown or the file has errors already.
	Parses func(lines []string) bool
}

// Fit returns a suggestion as it should be written in this place, or the reason why it must not be.
func (p Place) Fit(suggested string) (string, error) {
	code := strings.Split(strings.TrimSuffix(suggested, "\n"), "\n")
	if len(trimBlank(code)) == 0 && p.ByHand {
		return suggested, p.checkSyntax(code) // the user blanks the lines
	}
	typed := code
	if code = trimBlank(p.unwrap(trimBlank(code))); len(code) == 0 {
		return "", errEmpty
	}
	for _, check := range []func([]string) error{p.checkPlaceholders, p.checkDiff, p.checkProse} {
		if err := check(code); err != nil {
			return "", err
		}
	}
	fitted, err := p.withoutContext(code)
	if err != nil {
		return "", err
	}
	if slices.Equal(fitted, code) && slices.Equal(code, trimBlank(typed)) {
		fitted = p.withBlankEdges(typed)
	}
	for _, check := range []func([]string) error{p.checkChanges, p.checkNeighbours, p.checkFences, p.checkSyntax} {
		if err := check(fitted); err != nil {
			return "", err
		}
	}
	if slices.Equal(fitted, typed) {
		return suggested, nil
	}
	return strings.Join(fitted, "\n"), nil
}

func (p Place) old() []string   { return p.Lines[p.First-1 : p.Last] }
func (p Place) above() []string { return p.Lines[:p.First-1] }
func (p Place) below() []string { return p.Lines[p.Last:] }

// withBlankEdges keeps the blank lines around code where they are meant: the user typed them, they are all that
// changes, or the old lines have them too. A model often adds them as padding.
func (p Place) withBlankEdges(code []string) []string {
	old := p.old()
	if p.ByHand || slices.Equal(trimBlank(code), old) || len(trimBlank(old)) < len(old) {
		return code
	}
	return trimBlank(code)
}

func (p Place) checkChanges(code []string) error {
	if slices.Equal(code, p.old()) {
		return errSame
	}
	return nil
}

func (p Place) checkSyntax(code []string) error {
	// A notebook is shown as cells, but its lines are JSON.
	if p.hasExtension(".ipynb") && !json.Valid([]byte(strings.Join(slices.Concat(p.above(), code, p.below()), "\n"))) {
		return errNoSyntax
	}
	if p.Parses != nil && !p.Parses(slices.Concat(p.above(), code, p.below())) {
		return errNoSyntax
	}
	return nil
}

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var (
	// hiddenText is what a model sees in place of a secret, the end of a long line, or a control character.
	hiddenText = pattern(`(?i:\[redacted\])|\bREDACTED\b|\[…line cut\]|‹U\+[0-9A-F]{4}›|[␀-␡]`)
	// elision is a comment such as "// ... rest of the function unchanged".
	elision = pattern(`(?im)^\W*(\.\.\.|…)\W*(the )?(rest of|existing|remaining|unchanged|same as)\b`)
)

// checkPlaceholders allows a placeholder only as often as the old lines really hold it.
func (p Place) checkPlaceholders(code []string) error {
	adds := func(placeholder *regexp.Regexp) bool {
		count := func(lines []string) int { return len(placeholder.FindAllString(strings.Join(lines, "\n"), -1)) }
		return count(code) > count(p.old())
	}
	switch {
	case adds(hiddenText()):
		return errHidden
	case adds(elision()):
		return errElided
	}
	return nil
}

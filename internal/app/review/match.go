package review

import (
	"slices"
	"strings"
	"unicode"

	"ripple/internal/data/finding"
)

// match tells whether two records on the same code say the same.
type match func(a, b *record) bool

// samePlace reports whether two records of one source, both anchored on the same change, share a line.
func samePlace(a, b *record) bool {
	x, y := &a.Anchor, &b.Anchor
	if x.Line > y.Line {
		x, y = y, x
	}
	return (x.Line == y.Line || y.Line < x.Line+len(x.Lines)) &&
		x.Path == y.Path && x.Side == y.Side && x.Blob == y.Blob && a.Source == b.Source
}

func identical(a, b *record) bool { return samePlace(a, b) && sameText(a, b) }

func sameText(a, b *record) bool {
	return a.Title == b.Title && a.Body == b.Body && a.Suggestion == b.Suggestion &&
		a.Anchor.Line == b.Anchor.Line && len(a.Anchor.Lines) == len(b.Anchor.Lines) && sameCheck(a, b)
}

func sameTitle(saved, fresh *record) bool {
	return strings.EqualFold(saved.Title, fresh.Title) && !distinct(saved, fresh)
}

func distinct(saved, fresh *record) bool {
	said := func(r *record) finding.Finding {
		return finding.Finding{Severity: r.Severity, Title: r.Title, Body: r.Body}
	}
	return finding.Distinct(said(saved), said(fresh))
}

func sameCheck(a, b *record) bool { return a.Rule == b.Rule && a.Subject == b.Subject }

// reworded reports whether a model made the same point again: models seldom repeat themselves to the letter.
// Half of the shorter title must recur, and half of all the words.
func reworded(a, b *record) bool {
	titleA, titleB := words(a.Title), words(b.Title)
	allA, allB := words(a.Title+" "+a.Body), words(b.Title+" "+b.Body)
	inTitle := shared(titleA, titleB)
	alike := inTitle >= 2 && 2*inTitle >= min(len(titleA), len(titleB)) && 4*shared(allA, allB) >= len(allA)+len(allB)
	return alike && !distinct(a, b)
}

// words returns the distinct words of s that carry meaning.
func words(s string) []string {
	const filler = " a an and are be by can for if in is it may of on or that the this to when will with "
	all := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(word string) bool { return strings.Contains(filler, " "+word+" ") })
}

func shared(a, b []string) int {
	return len(slices.DeleteFunc(slices.Clone(a), func(word string) bool { return !slices.Contains(b, word) }))
}

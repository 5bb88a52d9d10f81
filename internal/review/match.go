package review

import (
	"slices"
	"strings"
	"unicode"

	"ripple/internal/finding"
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

// sameTitle is not enough for a much graver finding: "Wrong check" may head a nit and a hole alike.
func sameTitle(saved, fresh *record) bool {
	return strings.EqualFold(saved.Title, fresh.Title) && !muchGraver(fresh, saved)
}

func muchGraver(a, b *record) bool {
	order := []finding.Severity{finding.Nit, finding.Minor, finding.Major, finding.Critical}
	return slices.Index(order, a.Severity)-slices.Index(order, b.Severity) >= 2
}

func sameCheck(a, b *record) bool { return a.Rule == b.Rule && a.Subject == b.Subject }

// reworded reports whether a model made the same point again: models seldom repeat themselves to the letter.
// Half of the shorter title must recur, and half of all the words.
func reworded(saved, fresh *record) bool {
	titleA, titleB := words(saved.Title), words(fresh.Title)
	allA, allB := words(saved.Title+" "+saved.Body), words(fresh.Title+" "+fresh.Body)
	// "Missing null check on user" and "Missing permission check on user" share most of their words,
	// but each title names something that the other finding never mentions.
	dropsTopic, addsTopic := namesMore(titleA, allB), namesMore(titleB, allA)
	if addsTopic && (dropsTopic || muchGraver(fresh, saved)) {
		return false
	}
	inTitle := shared(titleA, titleB)
	titlesAgree := inTitle >= 2 && 2*inTitle >= min(len(titleA), len(titleB))
	return titlesAgree && 4*shared(allA, allB) >= len(allA)+len(allB)
}

// namesMore reports whether a title has a word that the other text lacks, other than one that fits any finding.
func namesMore(title, other []string) bool {
	general := words("missing lacks no not never without possible possibly potential potentially could might should " +
		"add needs use before after here argument parameter variable value function call")
	return slices.ContainsFunc(title, func(word string) bool { return !slices.Contains(other, word) && !slices.Contains(general, word) })
}

// words returns the distinct stems of the words of s that carry meaning.
func words(s string) []string {
	const filler = " a an and are be by can for if in is it may of on or that the this to when will with "
	all := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	all = slices.DeleteFunc(all, func(word string) bool { return strings.Contains(filler, " "+word+" ") })
	for i, word := range all {
		all[i] = wordStem(word)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// wordStem makes one word of "check", "checks" and "checked", and of the languages' names for null.
func wordStem(word string) string {
	if word == "nil" || word == "none" {
		return "null"
	}
	for _, ending := range []string{"ing", "ed", "es", "s", "e"} {
		if stem, ok := strings.CutSuffix(word, ending); ok && len(stem) >= 3 {
			return stem
		}
	}
	return word
}

func shared(a, b []string) int {
	return len(slices.DeleteFunc(slices.Clone(a), func(word string) bool { return !slices.Contains(b, word) }))
}

package ground

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"ripple/internal/data/finding"
)

// Overlap reports whether two findings share a line.
func Overlap(a, b finding.Finding) bool {
	return a.File == b.File && a.Side == b.Side && a.Line <= max(b.Line, b.EndLine) && b.Line <= max(a.Line, a.EndLine)
}

// Duplicate reports whether two findings make the same point on the same code.
func Duplicate(a, b finding.Finding) bool {
	if finding.Distinct(a, b) || finding.Distinct(b, a) {
		return false
	}
	const longBody = 6 // words; shorter bodies agree by chance
	if !Overlap(a, b) || (a.State == finding.Dismissed) != (b.State == finding.Dismissed) {
		return false
	}
	titleA, titleB, bodyA, bodyB := stems(a.Title), stems(b.Title), stems(a.Body), stems(b.Body)
	titles := likeness(titleA, titleB)
	return strings.EqualFold(a.Title, b.Title) || titles >= 0.7 ||
		titles >= 0.3 && min(len(bodyA), len(bodyB)) >= longBody && likeness(bodyA, bodyB) >= 0.6
}

// Echoes reports whether a finding repeats one that the user rejected. It asks less than [Duplicate],
// since another run words a point afresh.
func Echoes(f, rejected finding.Finding) bool {
	if !Overlap(f, rejected) || finding.Distinct(rejected, f) {
		return false
	}
	title, rejectedTitle := stems(f.Title), stems(rejected.Title)
	all, rejectedAll := stems(f.Title+" "+f.Body), stems(rejected.Title+" "+rejected.Body)
	return Duplicate(f, rejected) || shared(title, rejectedTitle) >= 2 && likeness(title, rejectedTitle) >= 0.5 ||
		shared(title, rejectedAll) >= 2 && likeness(all, rejectedAll) >= 0.45
}

// Merge folds duplicates into the first of them, which takes the gravest severity and any suggestion for its lines.
func Merge(findings []finding.Finding) []finding.Finding {
	gravity := []finding.Severity{finding.Nit, finding.Minor, finding.Major, finding.Critical}
	var merged []finding.Finding
	for _, f := range findings {
		i := slices.IndexFunc(merged, func(first finding.Finding) bool { return Duplicate(first, f) })
		if i < 0 {
			merged = append(merged, f)
			continue
		}
		first := &merged[i]
		first.Severity = gravity[max(slices.Index(gravity, first.Severity), slices.Index(gravity, f.Severity), 0)]
		if first.Line == f.Line && first.EndLine == f.EndLine {
			first.Suggestion = cmp.Or(first.Suggestion, f.Suggestion)
		}
	}
	return merged
}

// stems returns the distinct beginnings of the words in s that carry meaning.
func stems(s string) []string {
	const length = 5
	const filler = " an and are be by can could for if in is it may might of on or possible possibly potential that the this to when will with "
	var all []string
	for _, word := range strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if letters := []rune(strings.TrimSuffix(word, "s")); !strings.Contains(filler, " "+word+" ") {
			all = append(all, string(letters[:min(len(letters), length)]))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func shared(a, b []string) int {
	n := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			n++
		}
	}
	return n
}

// likeness is Dice's coefficient: 1 for the same words, 0 for none in common.
func likeness(a, b []string) float64 {
	return 2 * float64(shared(a, b)) / float64(max(len(a)+len(b), 1))
}

package link

import (
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/source"
)

// sieve tells, without parsing a file, whether any of some rows could fit in it.
type sieve []sieveRule

// sieveRule is a rule with the words that a file must hold one of.
type sieveRule struct {
	*row
	role  role
	words []source.Word
}

func (t *table) sieve(of role, keep func(*row) bool) (s sieve) {
	for _, r := range t.all {
		if !keep(r) {
			continue
		}
		if len(s) == 0 || s[len(s)-1].Rule != r.Rule {
			s = append(s, sieveRule{r, of, r.holds})
		}
		if r.Holds != "" {
			continue
		}
		word := r.word
		if strings.HasPrefix(word, "*") {
			word = "" // which every file holds
		}
		// Rows ignore case, and the filter of a file's words does not.
		lower, words := strings.ToLower(word), &s[len(s)-1].words
		for _, spelt := range prepare([]string{word, lower, strings.ToUpper(word), Capitalise(lower)}) {
			if !slices.Contains(*words, spelt) {
				*words = append(*words, spelt)
			}
		}
	}
	return s
}

func (r sieveRule) passes(f *eval.File) bool {
	if r.file != nil && !r.file.MatchString("/"+f.Path) {
		return false
	}
	// A template need not spell the calls that it is lowered to: #{key} is t("key").
	mayBeUnspelt := r.role == using && f.Hosted() && r.Holds == ""
	return mayBeUnspelt || f.MayHoldAny(r.words)
}

// passes goes by the file's path and its filter of words alone.
func (s sieve) passes(f *eval.File) bool {
	return slices.ContainsFunc(s, func(r sieveRule) bool { return r.passes(f) })
}

// passesText also asks whether the file can show the row's framework, for which it may be read.
// Most Python files hold the word filter, and that matters only where Django is used.
func (s sieve) passesText(w *eval.World, f *eval.File) bool {
	return slices.ContainsFunc(s, func(r sieveRule) bool { return r.passes(f) && r.framework.mayBeShownIn(w, f) })
}

// Capitalise puts a word's first letter in upper case.
func Capitalise(word string) string {
	first := min(len(word), 1)
	return strings.ToUpper(word[:first]) + word[first:]
}

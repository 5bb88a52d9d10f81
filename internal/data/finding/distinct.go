package finding

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Distinct reports whether a later finding makes another point than an earlier one, however many words they share.
// Whatever takes two findings for one asks this first, so that rejecting one never hides the other.
func Distinct(earlier, later Finding) bool {
	saidBefore, saidNow := stems(earlier.Title+" "+earlier.Body), stems(later.Title+" "+later.Body)
	oldFrame, oldTopic := splitWords(earlier.Title, saidNow)
	newFrame, newTopic := splitWords(later.Title, saidBefore)
	switch graver := gravity(later.Severity) - gravity(earlier.Severity); {
	case graver >= 2:
		// A nit that returns as major must say nothing new, in its title or in most of its body.
		known, fresh := splitWords(later.Body, saidBefore)
		return len(newTopic) > 0 || len(fresh) > len(known)
	case len(oldTopic) == 0 || len(newTopic) == 0:
		return false
	case graver == 1:
		return true
	}
	// "Missing null check on user" and "Missing permission check on user" are one sentence about two things.
	// "The loop overruns the buffer" and "Buffer overflow in the loop" are two sentences about one.
	return slices.Equal(oldFrame, newFrame)
}

func gravity(s Severity) int {
	return slices.Index([]Severity{Nit, Minor, Major, Critical}, cmp.Or(s, Minor))
}

// commonWords fit any finding, so they name no topic.
var commonWords = stems("a an and are be by can could for from if in is it may might of on or should that the this to when will with " +
	"missing lacks no not never without possible potential add needs use before after here argument parameter variable value function call")

// splitWords sorts a text's words, in their order, into those that another text has too and those that it lacks.
func splitWords(s string, other []string) (shared, own []string) {
	for _, word := range stems(s) {
		switch {
		case slices.Contains(commonWords, word):
		case slices.Contains(other, word):
			shared = append(shared, word)
		default:
			own = append(own, word)
		}
	}
	return shared, own
}

// stems cuts words short, so that "divides" is "division". The languages' names for null are one word.
func stems(s string) []string {
	const length = 4
	words := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i, word := range words {
		if word == "nil" || word == "none" {
			word = "null"
		}
		letters := []rune(strings.TrimSuffix(word, "s"))
		words[i] = string(letters[:min(len(letters), length)])
	}
	return words
}

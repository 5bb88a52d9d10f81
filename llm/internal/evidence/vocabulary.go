package evidence

import (
	"math"
	"regexp"
	"slices"
	"strings"
)

// vocabulary is what the changed lines talk about: the parts of their names, each with a weight.
// Among the many lines of a callee, it picks addToTimeoutTable(c) for a change to `c->timeout`.
type vocabulary struct{ terms map[string]float64 }

var termPattern = regexp.MustCompile(`\p{Lu}?\p{Ll}{2,}|\p{Lu}{3,}`)

// termsOf returns the parts of the names on a line, in lower case and each once.
func termsOf(line string) []string {
	terms := termPattern.FindAllString(line, -1)
	for i, term := range terms {
		terms[i] = strings.TrimSuffix(strings.ToLower(term), "s")
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

func (v vocabulary) add(line string, weigh func(word string) float64) {
	for _, word := range wordPattern.FindAllString(line, -1) {
		for _, term := range termsOf(word) {
			v.terms[term] = max(v.terms[term], weigh(word))
		}
	}
}

// rarityOfTerms returns how well each term tells the lines apart, from 0 for one that all have to 1.
func rarityOfTerms(hits map[place]*hit) map[string]float64 {
	rarity := map[string]float64{}
	for _, h := range hits {
		for _, term := range h.terms {
			rarity[term]++
		}
	}
	all := float64(len(hits) + 1)
	for term, count := range rarity {
		rarity[term] = math.Log(all/count) / math.Log(all)
	}
	return rarity
}

// affinity returns 1 for a line that shares no term with the change, and more for one that shares rare terms.
func (v vocabulary) affinity(terms []string, rarity map[string]float64) float64 {
	shared := 0.0
	for _, term := range terms {
		shared += v.terms[term] * rarity[term]
	}
	return 1 + 0.8*min(shared, 1.5)
}

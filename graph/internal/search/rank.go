package search

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/symbol"
)

// weights says what a word is worth in each field.
var weights = [fields]float64{inName: 1, inOwner: 0.7, inSummary: 0.55, inSignature: 0.35, inPath: 0.45, inDoc: 0.25}

// What a match is worth when it is not the very word that was typed.
const typo, shortened, synonym = 0.8, 0.7, 0.55

// maxWords is how many words of a query count.
const maxWords = 32

// word is one word of a query, with the terms that can stand for it and how well.
type word struct {
	weight float64
	terms  map[term]float64
}

// Search returns the symbols that match best, best first.
func (x *Index) Search(text string, limit int) []symbol.Match {
	type scored struct {
		*document
		score float64
	}
	words, typed := x.parseQuery(text), squash(text)
	var all []scored
	for i := range x.documents {
		d := &x.documents[i]
		if score := byWords(d, words) + byName(d, typed, strings.TrimSpace(text)); score > 0 {
			all = append(all, scored{d, score * d.prior})
		}
	}
	slices.SortStableFunc(all, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	var matches []symbol.Match
	seen := map[[2]string]bool{} // one of a function's overloads stands for all
	for _, s := range all {
		if len(matches) == limit {
			break
		}
		if key := [2]string{s.def.Unit.Source.Path, query.Name(s.def)}; !seen[key] {
			seen[key], matches = true, append(matches, symbol.Match{Symbol: query.Symbol(s.def), Score: math.Round(s.score*1000) / 1000})
		}
	}
	return matches
}

func (x *Index) parseQuery(text string) (words []word) {
	typed := slices.Collect(parts(text))
	typed = typed[:min(len(typed), maxWords)]
	for i, spelt := range typed {
		w := word{terms: x.aliases(spelt)}
		// Code may write as one word what prose writes as two.
		for _, joined := range []string{strings.Join(typed[max(i-1, 0):i+1], ""), strings.Join(typed[i:min(i+2, len(typed))], "")} {
			if t, ok := x.stems[stem(joined)]; ok {
				w.terms[t] = 1
			}
		}
		holders := 0.0
		for t, quality := range w.terms {
			holders = max(holders, quality*quality*float64(x.holders[t]))
		}
		if w.weight = 1 + math.Log(1+float64(len(x.documents))/(holders+5)); isFiller(spelt) {
			w.weight *= 0.2
		}
		words = append(words, w)
	}
	// Three words in a row may be known by their initials.
	for i := 0; i+3 <= len(typed); i++ {
		if t, ok := x.inName[typed[i][:1]+typed[i+1][:1]+typed[i+2][:1]]; ok && !slices.ContainsFunc(typed[i:i+3], isFiller) {
			for _, w := range words[i : i+3] {
				w.terms[t] = max(w.terms[t], shortened)
			}
		}
	}
	return words
}

// aliases returns the terms that a word may mean: itself, what it is a typo for, its short and long forms, and its synonyms.
func (x *Index) aliases(spelt string) map[term]float64 {
	terms := map[term]float64{}
	add := func(root string, quality float64) {
		if t, ok := x.stems[root]; ok {
			terms[t] = max(terms[t], quality)
		}
	}
	add(stem(spelt), 1)
	known := len(terms) > 0
	for group := range strings.Lines(synonyms) {
		if others := strings.Fields(group); slices.ContainsFunc(others, func(other string) bool { return stem(other) == stem(spelt) }) {
			for _, other := range others {
				add(stem(other), synonym)
			}
		}
	}
	for other, t := range x.inName {
		switch {
		case isFiller(spelt) || isFiller(other):
		case !known && typosBetween(spelt, other) >= 0:
			terms[t] = max(terms[t], typo)
		case len(other) >= 3 && len(spelt) > len(other)+1 && strings.HasPrefix(spelt, other):
			terms[t] = max(terms[t], shortened)
		case len(spelt) >= 3 && strings.HasPrefix(other, spelt):
			terms[t] = max(terms[t], synonym)
		}
	}
	return terms
}

// typosBetween returns the number of typos between what was typed and a word, or -1 if there are too many.
func typosBetween(typed, word string) int {
	most := maxTypos(len(typed))
	if max(len(typed)-len(word), len(word)-len(typed)) > most {
		return -1
	}
	if typos := edlib.OSADamerauLevenshteinDistance(typed, word); typos <= most {
		return typos
	}
	return -1
}

// byWords scores from 0 to about 1: how much of the query a symbol answers, and how much of its name the query explains.
func byWords(d *document, words []word) float64 {
	var answered, total float64
	for _, w := range words {
		var best, sum float64
		for f, terms := range d.terms {
			quality := 0.0
			for _, t := range terms {
				quality = max(quality, w.terms[t])
			}
			best, sum = max(best, quality*weights[f]), sum+quality*weights[f]
		}
		answered, total = answered+w.weight*(best+0.08*(sum-best)), total+w.weight
	}
	if answered == 0 {
		return 0
	}
	explained := 0.0
	for _, t := range d.terms[inName] {
		quality := 0.0
		for _, w := range words {
			quality = max(quality, w.terms[t])
		}
		explained += quality / float64(len(d.terms[inName]))
	}
	score := answered / total * (0.65 + 0.35*explained)
	// A query that starts with a verb asks for the function whose name starts with it.
	if d.def.Kind() == facts.Function && len(d.terms[inName]) > 0 && words[0].terms[d.terms[inName][0]] == 1 {
		score *= 1.15
	}
	return score
}

// byName scores a query that is a symbol's whole name, or nearly.
func byName(d *document, typed, text string) float64 {
	weight := 3.0
	if strings.Contains(text, " ") { // words may spell a name by chance
		weight = 0.25
	}
	switch {
	case typed == "":
		return 0
	case text == d.def.Name():
		return 1.5 * weight
	case typed == d.bare, typed == d.whole:
		return weight
	}
	for _, name := range []string{d.bare, d.whole} {
		if typos := typosBetween(typed, name); typos > 0 {
			return weight * 0.5 / float64(typos)
		}
	}
	if len(typed) >= 4 && strings.Contains(d.bare, typed) {
		return weight * 0.1 * float64(len(typed)) / float64(len(d.bare))
	}
	return 0
}

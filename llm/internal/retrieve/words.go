package retrieve

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/text"
	"ripple/llm/internal/source"
)

const (
	// BM25's saturation, and its weight on length. A long file is penalised less, since one chunk of it may match.
	saturation             = 1.2
	chunkWeight            = 0.75
	fileWeight             = 0.3
	averageChunk           = 120 // words
	shortlist              = 60  // files that are parsed and cut for one query
	shortWord, longestWord = 2, 60
)

// wordIndex lists the files that hold each word. Ranking files first spares parsing the whole repository.
type wordIndex struct {
	paths    []string
	lengths  []int
	total    int
	postings map[string][]posting
}

type posting struct{ file, count int32 }

func (x *Index) byWords(ctx context.Context, query string, k int) ([]Chunk, error) {
	if x.words == nil {
		words := &wordIndex{postings: map[string][]posting{}}
		if err := x.eachFile(ctx, words.add); err != nil {
			return nil, err
		}
		x.words = words
	}
	counts, _ := countWords(query)
	terms := slices.Sorted(maps.Keys(counts))
	var all []scored[Chunk]
	for _, path := range x.words.bestFiles(terms) {
		text, err := x.Files.Raw(change.New, path)
		if err != nil {
			return nil, err
		}
		lines := source.Split(text)
		for _, chunk := range x.chunksOf(path, text) {
			if score := x.words.score(terms, chunk.text(lines)); score > 0 {
				all = append(all, scored[Chunk]{chunk, score})
			}
		}
	}
	return top(all, k), ctx.Err()
}

func (w *wordIndex) add(path, text string) {
	counts, length := countWords(path + " " + text)
	for word, count := range counts {
		word = strings.Clone(word) // or it would keep the file's whole text alive
		w.postings[word] = append(w.postings[word], posting{int32(len(w.paths)), int32(count)})
	}
	w.paths, w.lengths, w.total = append(w.paths, path), append(w.lengths, length), w.total+length
}

func (w *wordIndex) bestFiles(terms []string) []string {
	files := make([]scored[string], len(w.paths))
	for _, term := range terms {
		for _, p := range w.postings[term] {
			length := float64(w.lengths[p.file]*len(w.paths)) / float64(w.total)
			files[p.file].item = w.paths[p.file]
			files[p.file].score += w.rarity(term) * saturate(int(p.count), length, fileWeight)
		}
	}
	return top(slices.DeleteFunc(files, func(f scored[string]) bool { return f.score == 0 }), shortlist)
}

func (w *wordIndex) score(terms []string, text string) float64 {
	counts, length := countWords(text)
	score := 0.0
	for _, term := range terms {
		if count := counts[term]; count > 0 {
			score += w.rarity(term) * saturate(count, float64(length)/averageChunk, chunkWeight)
		}
	}
	return score
}

func (w *wordIndex) rarity(term string) float64 {
	holders := float64(len(w.postings[term]))
	return math.Log(1 + (float64(len(w.paths))-holders+0.5)/(holders+0.5))
}

// saturate is BM25's term frequency; length is relative to the average.
func saturate(count int, length, weight float64) float64 {
	return float64(count) * (saturation + 1) / (float64(count) + saturation*(1-weight+weight*length))
}

// countWords counts each identifier in lower case, and also its parts: parseURL gives parseurl, parse and url.
func countWords(code string) (counts map[string]int, total int) {
	names := map[string]int{}
	for name := range text.Words(code) {
		if len(name) >= shortWord && len(name) <= longestWord && (name[0] < '0' || name[0] > '9') {
			names[name]++
		}
	}
	counts = make(map[string]int, len(names))
	for name, n := range names {
		words := parts(name)
		if len(words) > 1 {
			words = append(words, name)
		}
		for _, word := range words {
			counts[strings.TrimSuffix(strings.ToLower(word), "s")] += n
			total += n
		}
	}
	return counts, total
}

func parts(name string) []string {
	upper := func(i int) bool { return i < len(name) && 'A' <= name[i] && name[i] <= 'Z' }
	lower := func(i int) bool { return i < len(name) && 'a' <= name[i] && name[i] <= 'z' }
	var words []string
	start := 0
	for i := 1; i <= len(name); i++ {
		if i == len(name) || name[i] == '_' || upper(i) && (!upper(i-1) || lower(i+1)) {
			if word := strings.Trim(name[start:i], "_"); len(word) >= shortWord {
				words = append(words, word)
			}
			start = i
		}
	}
	return words
}

// Package retrieve finds the code that is most like a query: by its words, or by embeddings once a model is named.
//
// Invariant: it searches the head, cut at definitions. Only redacted text is embedded, and each text only once.
package retrieve

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"ripple/internal/data/change"
	"ripple/internal/data/symbol"
	"ripple/llm/internal/source"
)

// maxFile is the size in bytes above which a file is taken for data.
const maxFile = 512 << 10

// Index searches one snapshot. It is built on first use, and is safe for concurrent use.
type Index struct {
	Head  change.Snapshot
	Files *source.Files
	// Outline lists a file's definitions.
	Outline func(path string) []symbol.Symbol
	// Embeddings, if not nil, gives the one model that ranks by meaning instead of by words.
	Embeddings func() (*Embeddings, error)

	mu     sync.Mutex
	words  *wordIndex
	chunks map[string][]Chunk
}

// Progress is told that done of total chunks have their embeddings.
type Progress func(done, total int)

// Options says how a search by meaning may use its model.
type Options struct {
	Progress Progress
	// Offline, if not nil, forbids requests. When an embedding is not stored it is called, and words do the ranking.
	Offline func()
}

type scored[T any] struct {
	item  T
	score float64
}

// Search returns the k chunks most like the query, best first.
func (x *Index) Search(ctx context.Context, query string, k int, options Options) ([]Chunk, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.Embeddings != nil {
		chunks, err := x.byMeaning(ctx, query, k, options)
		if !errors.Is(err, errNotStored) {
			return chunks, err
		}
		options.Offline()
	}
	return x.byWords(ctx, query, k)
}

// top returns the k items of the highest scores. Ties keep their order.
func top[T any](all []scored[T], k int) []T {
	slices.SortStableFunc(all, func(a, b scored[T]) int { return cmp.Compare(b.score, a.score) })
	items := make([]T, min(k, len(all)))
	for i := range items {
		items[i] = all[i].item
	}
	return items
}

// eachFile visits the text of every file that people wrote and that may be sent.
func (x *Index) eachFile(ctx context.Context, visit func(path, text string)) error {
	entries, err := x.Head.Entries()
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if foreign(entry.Path) {
			continue
		}
		if text, err := x.Files.Raw(change.New, entry.Path); err == nil && len(text) <= maxFile && !minified(text) {
			visit(entry.Path, text)
		}
	}
	return nil
}

func foreign(file string) bool {
	name := path.Base(file)
	return strings.Contains("/"+file, "/vendor/") || strings.Contains("/"+file, "/node_modules/") ||
		strings.Contains(name, "-lock.") || slices.Contains([]string{".lock", ".sum", ".svg", ".map"}, path.Ext(name))
}

func minified(text string) bool {
	const longestAverageLine = 300
	return len(text) > longestAverageLine*(strings.Count(text, "\n")+1)
}

func (x *Index) chunksOf(path, text string) []Chunk {
	chunks, known := x.chunks[path]
	if !known {
		if x.chunks == nil {
			x.chunks = map[string][]Chunk{}
		}
		chunks = cut(path, source.Split(text), x.Outline(path))
		x.chunks[path] = chunks
	}
	return chunks
}

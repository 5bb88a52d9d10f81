package retrieve

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"ripple/llm/internal/cache"
	"ripple/llm/internal/chat"
)

const (
	batchSize = 32
	// mostBytes keeps a text well inside the 8,192 tokens that hosted models take; small local ones take less.
	mostBytes  = 6000
	leastBytes = 200
	mostChunks = 50_000
)

var errNotStored = errors.New("an embedding is not stored")

// Embeddings is an embedding model with its cache.
type Embeddings struct {
	Model chat.Embedder
	// Name tells the model's vectors from any other's in Cache.
	Name  string
	Cache cache.Cache

	chunks  []Chunk
	vectors [][]float32
}

func (x *Index) byMeaning(ctx context.Context, query string, k int, options Options) ([]Chunk, error) {
	e, err := x.Embeddings()
	if err != nil || strings.TrimSpace(query) == "" {
		return nil, err
	}
	// The query goes first, so that an offline search gives up before it reads the repository.
	asked, err := e.embed(ctx, []string{x.Files.Prose(query)}, Options{func(int, int) {}, options.Offline})
	if err == nil && e.vectors == nil {
		err = x.embedAll(ctx, e, options)
	}
	if err != nil {
		return nil, err
	}
	all := make([]scored[Chunk], len(e.chunks))
	for i, chunk := range e.chunks {
		all[i] = scored[Chunk]{chunk, cosine(asked[0], e.vectors[i])}
	}
	return top(all, k), nil
}

func (x *Index) embedAll(ctx context.Context, e *Embeddings, options Options) error {
	var chunks []Chunk
	var texts []string
	err := x.eachFile(ctx, func(path, text string) {
		if len(chunks) > mostChunks {
			return
		}
		lines := x.Files.Safe(path, text)
		for _, chunk := range x.chunksOf(path, text) {
			chunks = append(chunks, chunk)
			chunk.Name = "" // it is in the lines too, where it has been redacted
			texts = append(texts, chunk.text(lines))
		}
	})
	if err != nil {
		return err
	} else if len(chunks) > mostChunks {
		return fmt.Errorf("the repository has over %d chunks, too many to embed; narrow it with never_send, or name no embedding model", mostChunks)
	}
	e.chunks = chunks
	e.vectors, err = e.embed(ctx, texts, options)
	return err
}

// embed returns a vector for each text, from the cache where it can. Each batch is kept as it comes.
func (e *Embeddings) embed(ctx context.Context, texts []string, options Options) ([][]float32, error) {
	const bytesPerValue = 4
	vectors := make([][]float32, len(texts))
	var missing []int
	for i, text := range texts {
		data, _ := e.Cache.Get(cache.Key(e.Name, text))
		vectors[i] = make([]float32, len(data)/bytesPerValue)
		if _, err := binary.Decode(data, binary.LittleEndian, vectors[i]); err != nil || len(data) == 0 {
			missing = append(missing, i)
		}
	}
	if len(missing) > 0 && options.Offline != nil {
		return nil, errNotStored
	}
	done := len(texts) - len(missing)
	for batch := range slices.Chunk(missing, batchSize) {
		asked := make([]string, len(batch))
		for j, i := range batch {
			asked[j] = texts[i]
		}
		got, err := e.request(ctx, asked, mostBytes)
		if err != nil {
			return nil, err
		}
		for j, i := range batch {
			vectors[i] = got[j]
			if data, err := binary.Append(nil, binary.LittleEndian, got[j]); err == nil {
				e.Cache.Put(cache.Key(e.Name, texts[i]), data)
			}
		}
		done += len(batch)
		options.Progress(done, len(texts))
	}
	return vectors, nil
}

// request embeds the first limit bytes of each text. A model with a small window refuses long ones, and gets less.
func (e *Embeddings) request(ctx context.Context, texts []string, limit int) (vectors [][]float32, err error) {
	longest := 0
	for i, text := range texts {
		texts[i] = strings.ToValidUTF8(text[:min(len(text), limit)], "")
		longest = max(longest, len(texts[i]))
	}
	err = chat.Retry(ctx, func(string) {}, func() (err error) {
		vectors, err = e.Model.Embed(ctx, texts)
		return err
	})
	if chat.KindOf(err) == chat.TooLong && longest > leastBytes {
		return e.request(ctx, texts, longest*2/3)
	}
	return vectors, err
}

func cosine(a, b []float32) float64 {
	var dot, normA, normB float64
	for i := range min(len(a), len(b)) {
		x, y := float64(a[i]), float64(b[i])
		dot, normA, normB = dot+x*y, normA+x*x, normB+y*y
	}
	if dot == 0 {
		return 0
	}
	return dot / math.Sqrt(normA*normB)
}

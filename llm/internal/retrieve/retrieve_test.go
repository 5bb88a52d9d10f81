package retrieve

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ripple/internal/app/config"
	"ripple/internal/data/change"
	"ripple/internal/data/symbol"
	"ripple/llm/internal/chat"
	"ripple/llm/internal/privacy"
	"ripple/llm/internal/source"
)

func TestChunksFollowDefinitionsAndLongOnesOverlap(t *testing.T) {
	lines := slices.Repeat([]string{"code"}, 100)
	lines[3], lines[4] = "", "// A comment on Short."
	got := fmt.Sprint(cut("f", lines, []symbol.Symbol{
		{Name: "Class", Kind: symbol.Type, Start: 2, End: 100},
		{Name: "Short", Kind: symbol.Method, Start: 6, End: 9},
		{Name: "Long", Kind: symbol.Method, Start: 10, End: 99},
		{Name: "nested", Kind: symbol.Function, Start: 20, End: 22},
	}))
	if want := "[{f  1 3} {f Short 5 9} {f Long 10 49} {f Long 42 81} {f Long 74 99} {f  100 100}]"; got != want {
		t.Errorf("got %s", got)
	}
}

func newIndex(files change.Memory) *Index {
	c := &change.Change{Base: files, Head: files}
	return &Index{Head: files, Files: source.New(c, privacy.New(c, &config.Default().Review, nil)), Outline: func(string) []symbol.Symbol { return nil }}
}

func TestRareWordsAndPartsOfNamesRank(t *testing.T) {
	index := newIndex(change.Memory{
		"a": "return value return value return value", "b": "return parseHTTPHeaders(value)", "c": "return value",
		"d": "nothing alike", "vendor/e": "parse http header",
	})
	chunks, err := index.Search(t.Context(), "return http_header", 9, Options{})
	if err != nil || len(chunks) != 3 || chunks[0].File != "b" {
		t.Errorf("got %v, %v", chunks, err)
	}
}

// smallWindow refuses texts over 500 bytes.
type smallWindow struct{}

func (smallWindow) Embed(_ context.Context, texts []string) ([][]float32, error) {
	if slices.ContainsFunc(texts, func(text string) bool { return len(text) > 500 }) {
		return nil, &chat.Fault{Kind: chat.TooLong}
	}
	return slices.Repeat([][]float32{{1}}, len(texts)), nil
}

func TestAModelWithASmallWindowGetsShorterTexts(t *testing.T) {
	index, embeddings := newIndex(change.Memory{"a": strings.Repeat(strings.Repeat("word ", 20)+"\n", 30)}), &Embeddings{Model: smallWindow{}}
	index.Embeddings = func() (*Embeddings, error) { return embeddings, nil }
	if chunks, err := index.Search(t.Context(), "word", 1, Options{Progress: func(int, int) {}}); err != nil || len(chunks) != 1 {
		t.Errorf("got %v, %v", chunks, err)
	}
}

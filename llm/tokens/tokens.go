// Package tokens counts tokens with OpenAI's o200k_base vocabulary, offline.
//
// Invariant: the vocabulary loads on first use, so that commands which need no model start without it.
package tokens

import (
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"
)

var (
	load       sync.Once
	vocabulary *codec.Codec
)

// Count returns the number of tokens in text.
func Count(text string) int {
	load.Do(func() { vocabulary = codec.NewO200kBase() })
	n, err := vocabulary.Count(text)
	if err != nil {
		return len(text) // no token is shorter than a byte
	}
	return n
}

// Fit returns how many of the leading lines fit in limit tokens, each with its line break.
func Fit(lines []string, limit int) int {
	for i, line := range lines {
		if limit -= Count(line + "\n"); limit < 0 {
			return i
		}
	}
	return len(lines)
}

// Package tokens counts tokens with OpenAI's o200k_base vocabulary, offline.
//
// Invariant: the vocabulary loads on first use, so that commands which need no model start without it.
package tokens

import (
	"sync"

	"github.com/pkoukk/tiktoken-go"
	loader "github.com/pkoukk/tiktoken-go-loader"
)

var vocabulary = sync.OnceValue(func() *tiktoken.Tiktoken {
	tiktoken.SetBpeLoader(loader.NewOfflineLoader()) // the default one downloads
	encoding, err := tiktoken.GetEncoding(tiktoken.MODEL_O200K_BASE)
	if err != nil {
		panic(err) // the vocabulary is part of the binary
	}
	return encoding
})

// Count returns the number of tokens in text.
func Count(text string) int { return len(vocabulary().EncodeOrdinary(text)) }

// Fit returns how many of the leading lines fit in limit tokens, each with its line break.
func Fit(lines []string, limit int) int {
	for i, line := range lines {
		if limit -= Count(line + "\n"); limit < 0 {
			return i
		}
	}
	return len(lines)
}

package modeltest

import (
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// topics are the meanings that the server's embeddings know: texts with words of one topic lie close together.
var topics = [][]string{
	{"money", "price", "invoice", "charge"},
	{"animal", "dog", "cat", "horse"},
	{"weather", "rain", "sunny", "forecast"},
}

func (s *Server) embed(p protocol) http.HandlerFunc {
	const mostInputs, mostBytes = 2048, 8192 * 3
	return func(w http.ResponseWriter, r *http.Request) {
		data, err := io.ReadAll(r.Body)
		if err != nil {
			return // the client has left
		}
		texts := column(gjson.GetBytes(data, "input"))
		if len(texts) == 0 || len(texts) > mostInputs || slices.ContainsFunc(texts, func(t string) bool { return t == "" || len(t) > mostBytes }) {
			s.t.Errorf("the model server refused to embed %s", data)
			send(w, r, p, Reply{Status: http.StatusBadRequest, Text: "invalid input"})
			return
		}
		if !p.authorised(r) {
			send(w, r, p, Reply{Status: http.StatusUnauthorized, Text: "Incorrect key"})
			return
		}
		s.mu.Lock()
		s.embedded = append(s.embedded, texts...)
		s.mu.Unlock()
		var vectors [][]float64
		var items []object
		for i, text := range texts {
			vectors = append(vectors, vector(text))
			items = append(items, object{"index": i, "embedding": vector(text)})
		}
		slices.Reverse(items) // only the index says which is which
		w.Header().Set("Content-Type", "application/json")
		write(w, []string{encode(object{"embeddings": vectors, "data": items})})
	}
}

func vector(text string) []float64 {
	v := []float64{0.1}
	for _, words := range topics {
		count := 0
		for _, word := range words {
			count += strings.Count(strings.ToLower(text), word)
		}
		v = append(v, float64(count))
	}
	return v
}

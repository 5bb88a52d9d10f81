package provider

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/openai/openai-go/v3/option"
	"github.com/tidwall/gjson"
)

// streamWholeBody rewrites the answer of a server that ignores "stream" as a stream of one chunk.
func streamWholeBody(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
	response, err := next(request)
	if err != nil {
		return nil, err
	}
	body := bufio.NewReader(response.Body)
	var events io.Reader = body
	if startsWithBrace(body) {
		whole, err := io.ReadAll(body)
		if err != nil {
			return nil, errors.Join(err, response.Body.Close())
		}
		events = strings.NewReader("data: " + asChunk(whole) + "\n\n")
	}
	response.Body = struct {
		io.Reader
		io.Closer
	}{events, response.Body}
	return response, nil
}

func startsWithBrace(body *bufio.Reader) bool {
	for n := 1; ; n++ {
		head, err := body.Peek(n)
		if head = bytes.TrimSpace(head); err != nil || len(head) > 0 {
			return string(head) == "{"
		}
	}
}

func asChunk(whole []byte) string {
	if !gjson.ValidBytes(whole) {
		return "{}"
	}
	completion := gjson.GetBytes(whole, "@ugly")
	choice := completion.Get("choices.0")
	if !choice.Get("message").IsObject() {
		return completion.Raw
	}
	return fmt.Sprintf(`{"choices":[{"delta":%s,"finish_reason":%q}],"usage":%s}`,
		choice.Get("message").Raw, cmp.Or(choice.Get("finish_reason").Str, "stop"), cmp.Or(completion.Get("usage").Raw, "null"))
}

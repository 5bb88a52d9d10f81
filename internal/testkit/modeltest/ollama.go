package modeltest

import (
	"encoding/json"
	"net/http"
	"slices"

	"github.com/tidwall/gjson"
)

// ollama is Ollama's native API. Where the real one would silently cut a prompt, this one refuses.
type ollama struct{}

func (ollama) authorised(r *http.Request) bool {
	return slices.Contains([]string{"", "Bearer " + Key}, r.Header.Get("Authorization"))
}

func (ollama) read(body gjson.Result) (texts, tools []string, refusal string) {
	const bytesPerToken = 3
	switch texts = column(body.Get("messages.#.content")); {
	case len(texts) == 0:
		refusal = "there are no messages"
	case body.Get("truncate").Type != gjson.False || body.Get("shift").Type != gjson.False:
		refusal = "the prompt could be cut in silence"
	case int(body.Get("options.num_ctx").Int()) < len(body.Raw)/bytesPerToken:
		refusal = "the window is too small"
	case slices.ContainsFunc(body.Get("messages.#.tool_calls.#.function.arguments|@flatten").Array(), func(a gjson.Result) bool { return !a.IsObject() }):
		refusal = "tool arguments must be an object"
	}
	return texts, column(body.Get("tools.#.function.name")), refusal
}

func (ollama) stream(reply Reply) (content, closing []string) {
	for _, piece := range halves(reply.Text) {
		content = append(content, encode(object{"message": object{"role": "assistant", "content": piece}, "done": false})+"\n")
	}
	for _, call := range reply.Calls {
		calls := []object{{"function": object{"name": call.Name, "arguments": json.RawMessage(call.Arguments)}}}
		content = append(content, encode(object{"message": object{"role": "assistant", "tool_calls": calls}, "done": false})+"\n")
	}
	end := object{"done": true, "done_reason": reply.reason("stop", "stop", "length"), "prompt_eval_count": InputTokens, "eval_count": OutputTokens}
	return content, []string{encode(end) + "\n"}
}

func (ollama) failure(reply Reply, _ bool) string { return encode(object{"error": reply.Text}) + "\n" }

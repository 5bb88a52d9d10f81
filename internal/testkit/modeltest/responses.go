package modeltest

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/tidwall/gjson"
)

// responses is OpenAI's Responses API, with a model that reasons before it calls a tool.
// Where the real one would keep the code on its servers, this one refuses.
type responses struct{}

func (responses) authorised(r *http.Request) bool { return openAI{}.authorised(r) }

func (responses) read(body gjson.Result) (texts, tools []string, refusal string) {
	texts = []string{body.Get("instructions").Str}
	var unanswered []string
	reasoned := false
	for _, item := range body.Get("input").Array() {
		switch id := item.Get("call_id").Str; item.Get("type").Str {
		case "reasoning":
			reasoned = item.Get("encrypted_content").Str == signature
		case "function_call":
			if !reasoned {
				return nil, nil, "an item of type 'function_call' was provided without its required 'reasoning' item"
			}
			unanswered = append(unanswered, id)
		case "function_call_output":
			unanswered = slices.DeleteFunc(unanswered, func(call string) bool { return call == id })
			texts = append(texts, item.Get("output").Str)
		default:
			texts = append(texts, item.Get("content").Str+item.Get("content.0.text").Str)
		}
	}
	switch {
	case len(unanswered) > 0:
		refusal = "no tool output found for a function call"
	case body.Get("store").Type != gjson.False:
		refusal = "the request would be stored"
	case body.Get("messages").Exists(), body.Get("temperature").Exists(), body.Get("tools.0.function").Exists():
		refusal = "a parameter belongs to Chat Completions"
	case body.Get("tools.#(strict!=false)").Exists():
		refusal = "a strict tool must require all of its arguments"
	}
	if body.Get("tool_choice").Str != "none" {
		tools = column(body.Get("tools.#.name"))
	}
	return texts, tools, refusal
}

func (responses) stream(reply Reply) (content, closing []string) {
	content = []string{namedEvent("response.created", object{"response": object{"status": "in_progress"}})}
	output := []object{{"type": "reasoning", "id": "rs", "summary": []object{}, "encrypted_content": signature}}
	if reply.Text != "" {
		for _, piece := range halves(reply.Text) {
			content = append(content, namedEvent("response.output_text.delta", object{"delta": piece}))
		}
		output = append(output, object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": reply.Text}}})
	}
	for i, call := range reply.Calls {
		output = append(output, object{"type": "function_call", "id": fmt.Sprint("fc", i), "call_id": fmt.Sprint("call", i), "name": call.Name, "arguments": call.Arguments})
	}
	response := object{"output": output, "usage": object{"input_tokens": InputTokens, "output_tokens": OutputTokens}}
	if reply.CutOff {
		response["incomplete_details"] = object{"reason": "max_output_tokens"}
	}
	return content, []string{namedEvent(reply.reason("response.completed", "response.completed", "response.incomplete"), object{"response": response})}
}

func (responses) failure(reply Reply, inStream bool) string {
	if inStream {
		return namedEvent("response.failed", object{"response": object{"error": object{"code": reply.Code, "message": reply.Text}}})
	}
	return openAI{}.failure(reply, false)
}

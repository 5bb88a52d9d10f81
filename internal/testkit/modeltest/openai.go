package modeltest

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// openAI is Chat Completions, as OpenAI and Azure serve it to a reasoning model, or as a vendor does.
type openAI struct{ vendor }

func (openAI) authorised(r *http.Request) bool {
	if strings.Contains(r.URL.Path, "/deployments/") {
		return r.Header.Get("Api-Key") == Key && r.URL.Query().Has("api-version")
	}
	return r.Header.Get("Authorization") == "Bearer "+Key
}

func (o openAI) read(body gjson.Result) (texts, tools []string, refusal string) {
	for _, key := range []string{"max_tokens", "temperature"} {
		if body.Get(key).Exists() {
			return nil, nil, "unsupported parameter: " + key
		}
	}
	var unanswered []string
	for _, message := range body.Get("messages").Array() {
		id := message.Get("tool_call_id").Str
		if isResult := message.Get("role").Str == "tool"; isResult != (len(unanswered) > 0) || isResult && !slices.Contains(unanswered, id) {
			return nil, nil, "each tool call must be answered by the messages that follow it"
		}
		unanswered = append(slices.DeleteFunc(unanswered, func(call string) bool { return call == id }), column(message.Get("tool_calls.#.id"))...)
		if message.Get("tool_calls").Exists() && o.takesBack != nil && !o.takesBack(message, body) {
			return nil, nil, "a tool call must come back as it was given"
		}
		texts = append(texts, message.Get("content").Str+message.Get("content.0.text").Str)
	}
	if len(texts) == 0 || len(unanswered) > 0 || body.Get("model").Str == "" || body.Get("tools").Raw == "[]" {
		refusal = "the request is incomplete"
	}
	if body.Get("tool_choice").Str != "none" {
		tools = column(body.Get("tools.#.function.name"))
	}
	return texts, tools, refusal
}

func (o openAI) stream(reply Reply) (content, closing []string) {
	event := func(chunk object) string { return "data: " + encode(chunk) + "\n\n" }
	delta := func(d object, reason any) string {
		return event(object{"id": "chat", "choices": []object{{"index": 0, "delta": d, "finish_reason": reason}}})
	}
	content = []string{event(object{"id": "", "choices": []object{}})} // Azure opens with its filter's results
	for _, thought := range o.thoughts {
		content = append(content, delta(thought, nil))
	}
	for _, piece := range halves(reply.Text) {
		var text any = piece
		if o.parts {
			text = []object{{"type": "text", "text": piece}}
		}
		content = append(content, delta(object{"content": text}, nil))
	}
	for i, call := range reply.Calls {
		arguments := halves(call.Arguments)
		opening := object{"index": i, "id": fmt.Sprint("call", i), "function": object{"name": call.Name, "arguments": arguments[0]}}
		maps.Copy(opening, o.callFields)
		content = append(content,
			delta(object{"tool_calls": []object{opening}}, nil),
			delta(object{"tool_calls": []object{{"index": i, "function": object{"arguments": arguments[1]}}}}, nil))
	}
	return content, []string{
		delta(object{}, reply.reason("stop", "tool_calls", "length")),
		event(object{"id": "chat", "choices": []object{}, "usage": object{"prompt_tokens": InputTokens, "completion_tokens": OutputTokens}}),
		"data: [DONE]\n\n",
	}
}

func (openAI) failure(reply Reply, inStream bool) string {
	body := encode(object{"error": object{"message": reply.Text, "type": reply.Code, "code": reply.Code}})
	if inStream {
		return "data: " + body + "\n\n"
	}
	return body
}

func wholeCompletion(reply Reply) string {
	calls := []object{}
	for i, call := range reply.Calls {
		calls = append(calls, object{"id": fmt.Sprint("call", i), "type": "function", "function": object{"name": call.Name, "arguments": call.Arguments}})
	}
	return encode(object{
		"choices": []object{{"message": object{"role": "assistant", "content": reply.Text, "tool_calls": calls}, "finish_reason": reply.reason("stop", "tool_calls", "length")}},
		"usage":   object{"prompt_tokens": InputTokens, "completion_tokens": OutputTokens},
	})
}

// reason picks a protocol's word for why the reply ended.
func (r Reply) reason(done, calls, cutOff string) string {
	switch {
	case r.CutOff:
		return cutOff
	case len(r.Calls) > 0:
		return calls
	}
	return done
}

package modeltest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// anthropic is the Messages API, with a model that thinks before it calls a tool.
type anthropic struct{}

func (anthropic) authorised(r *http.Request) bool {
	return r.Header.Get("X-Api-Key") == Key && r.Header.Get("Anthropic-Version") != "" && r.Header.Get("Authorization") == "Bearer "+Key
}

func (anthropic) read(body gjson.Result) (texts, tools []string, refusal string) {
	texts, tools = column(body.Get("system.#.text")), column(body.Get("tools.#.name"))
	var calls []string
	role := ""
	for _, message := range body.Get("messages").Array() {
		blocks := message.Get("content").Array()
		if len(blocks) < max(len(calls), 1) || !slices.Equal(calls, column(message.Get("content.#.tool_use_id"))) {
			return nil, nil, "the next message must answer every tool_use"
		}
		for i, block := range blocks {
			if kind := block.Get("type").Str; i < len(calls) && kind != "tool_result" || kind == "text" && block.Get("text").Str == "" {
				return nil, nil, "tool_result blocks come first, and text must not be empty"
			}
			texts = append(texts, block.Get("text").Str+block.Get("content.0.text").Str)
		}
		role, calls = message.Get("role").Str, column(message.Get("content.#.id"))
		if len(calls) > 0 && (blocks[0].Get("signature").Str != signature || len(tools) == 0) {
			return nil, nil, "a turn with tool_use needs its thinking block and the tools"
		}
	}
	if role != "user" || body.Get("max_tokens").Int() == 0 || body.Get("temperature").Exists() {
		refusal = "max_tokens and a last message by the user are required, and temperature is not allowed"
	}
	if strings.Count(body.Raw, `"cache_control"`) > 4 {
		refusal = "a maximum of 4 blocks with cache_control may be provided"
	}
	if body.Get("tool_choice.type").Str == "none" {
		tools = nil
	}
	return texts, tools, refusal
}

func namedEvent(kind string, fields object) string {
	fields["type"] = kind
	return "event: " + kind + "\ndata: " + encode(fields) + "\n\n"
}

func (anthropic) stream(reply Reply) (content, closing []string) {
	usage := object{"input_tokens": InputTokens - 30, "cache_read_input_tokens": 20, "cache_creation_input_tokens": 10, "output_tokens": 1}
	content = []string{namedEvent("message_start", object{"message": object{"id": "msg", "type": "message", "role": "assistant", "content": []object{}, "usage": usage}})}
	index := 0
	block := func(start object, kind, field, text string) {
		content = append(content, namedEvent("content_block_start", object{"index": index, "content_block": start}))
		for _, piece := range halves(text) {
			content = append(content, namedEvent("content_block_delta", object{"index": index, "delta": object{"type": kind, field: piece}}))
		}
		content = append(content, namedEvent("content_block_stop", object{"index": index}))
		index++
	}
	block(object{"type": "thinking", "thinking": "Hm.", "signature": ""}, "signature_delta", "signature", signature)
	block(object{"type": "text", "text": ""}, "text_delta", "text", reply.Text) // even an empty one, as the real service may
	for i, call := range reply.Calls {
		block(object{"type": "tool_use", "id": fmt.Sprint("toolu", i), "name": call.Name, "input": object{}}, "input_json_delta", "partial_json", call.Arguments)
	}
	content = append(content, namedEvent("message_delta", object{
		"delta": object{"stop_reason": reply.reason("end_turn", "tool_use", "max_tokens")}, "usage": object{"output_tokens": OutputTokens},
	}))
	return content, []string{namedEvent("message_stop", object{})}
}

func (anthropic) failure(reply Reply, inStream bool) string {
	body := object{"type": "error", "error": object{"type": reply.Code, "message": reply.Text}}
	if inStream {
		return namedEvent("error", body)
	}
	return encode(body)
}

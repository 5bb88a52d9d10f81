package provider

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/tidwall/gjson"

	"ripple/llm/internal/chat"
)

// object is a JSON object.
type object = map[string]any

// assistantTurn joins the deltas of a streamed reply. It keeps what must go back with a tool call, which the SDK does not know.
type assistantTurn struct {
	text    strings.Builder
	calls   []chat.Call
	byIndex map[int64]int
	// signatures holds, by a call's place, the extra_content in which Gemini signs its thoughts.
	signatures map[int]json.RawMessage
	// reasoning is DeepSeek's reasoning_content, and nil if there was none, not even an empty one.
	reasoning *strings.Builder
	// details is OpenRouter's reasoning_details.
	details []object
}

// add takes one delta, and returns its piece of the reply's text.
func (t *assistantTurn) add(delta gjson.Result) string {
	if thought := delta.Get("reasoning_content"); thought.Type == gjson.String {
		t.reasoning = cmp.Or(t.reasoning, new(strings.Builder))
		t.reasoning.WriteString(thought.Str)
	}
	for _, detail := range delta.Get("reasoning_details").Array() {
		t.addDetail(detail)
	}
	for _, call := range delta.Get("tool_calls").Array() {
		t.addCall(call)
	}
	content := delta.Get("content")
	piece := content.Str
	if content.IsArray() { // Mistral, when it reasons: [{"type": "thinking", …}, {"type": "text", "text": "…"}]
		for _, part := range content.Get(`#(type=="text")#.text`).Array() {
			piece += part.Str
		}
	}
	t.text.WriteString(piece)
	return piece
}

// addDetail joins the pieces of one thought, whose signature comes with the last of them.
func (t *assistantTurn) addDetail(piece gjson.Result) {
	detail, ok := piece.Value().(object)
	if !ok {
		return
	}
	last := len(t.details) - 1
	if last < 0 || detail["type"] != "reasoning.text" || t.details[last]["type"] != "reasoning.text" {
		t.details = append(t.details, detail)
		return
	}
	before, _ := t.details[last]["text"].(string)
	maps.DeleteFunc(detail, func(_ string, value any) bool { return value == nil || value == "" })
	maps.Copy(t.details[last], detail)
	t.details[last]["text"] = before + piece.Get("text").Str
}

// addCall joins the pieces of tool calls. Some servers give every call the same index, or none, so a new id also starts a new call.
func (t *assistantTurn) addCall(piece gjson.Result) {
	if t.byIndex == nil {
		t.byIndex, t.signatures = map[int64]int{}, map[int]json.RawMessage{}
	}
	id, index := piece.Get("id").Str, piece.Get("index").Int()
	at, known := t.byIndex[index]
	isAnother := known && id != "" && id != t.calls[at].ID
	if !known || isAnother {
		at = len(t.calls)
		t.byIndex[index] = at
		t.calls = append(t.calls, chat.Call{ID: cmp.Or(id, fmt.Sprintf("call_%d", at))})
	}
	t.calls[at].Name = cmp.Or(t.calls[at].Name, piece.Get("function.name").Str)
	t.calls[at].Arguments += piece.Get("function.arguments").String()
	if signature := piece.Get("extra_content"); signature.IsObject() {
		t.signatures[at] = json.RawMessage(signature.Raw)
	}
}

func (t *assistantTurn) message() chat.Message {
	m := chat.Message{Role: chat.Assistant, Text: t.text.String(), Calls: t.calls}
	if len(m.Calls) > 0 {
		m.Native = t.encode(m)
	}
	return m
}

// encode returns a message as a request holds it.
func (t *assistantTurn) encode(m chat.Message) json.RawMessage {
	turn := object{"role": "assistant", "content": m.Text}
	var calls []object
	for i, call := range m.Calls {
		calls = append(calls, object{"id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": validObject(call.Arguments)}})
		if signature := t.signatures[i]; signature != nil {
			calls[i]["extra_content"] = signature
		}
	}
	if calls != nil {
		turn["tool_calls"] = calls
	}
	if t.reasoning != nil {
		turn["reasoning_content"] = t.reasoning.String()
	}
	if t.details != nil {
		turn["reasoning_details"] = t.details
	}
	encoded, _ := json.Marshal(turn) // all of it came from JSON
	return encoded
}

// validObject returns a call's arguments in a form that a server will take back.
func validObject(arguments string) string {
	if gjson.Valid(arguments) && gjson.Parse(arguments).IsObject() {
		return arguments
	}
	return "{}"
}

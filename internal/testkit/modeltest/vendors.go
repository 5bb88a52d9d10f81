package modeltest

import (
	"github.com/tidwall/gjson"
)

// signature stands for whatever a service gives with a tool call and demands back.
const signature = "signed"

// vendor is how one service's Chat Completions differ from OpenAI's.
type vendor struct {
	// thoughts are deltas that come before the reply, and callFields are added to a tool call.
	thoughts   []object
	callFields object
	// parts makes the content a list.
	parts bool
	// takesBack reports whether it accepts an assistant's turn that holds tool calls.
	takesBack func(turn, request gjson.Result) bool
}

// vendors holds the services by the first part of their path.
var vendors = map[string]vendor{
	"gemini": {
		callFields: object{"extra_content": object{"google": object{"thought_signature": signature}}},
		takesBack: func(turn, _ gjson.Result) bool {
			return turn.Get("tool_calls.0.extra_content.google.thought_signature").Str == signature
		},
	},
	"deepseek": {
		thoughts:  []object{{"reasoning_content": "H", "content": nil}, {"reasoning_content": "m."}},
		takesBack: func(turn, _ gjson.Result) bool { return turn.Get("reasoning_content").Str == "Hm." },
	},
	"openrouter": {
		thoughts: []object{
			{"reasoning_details": []object{{"type": "reasoning.text", "text": "H", "signature": nil}}},
			{"reasoning_details": []object{{"type": "reasoning.text", "text": "m."}}},
			{"reasoning_details": []object{{"type": "reasoning.text", "signature": signature}}},
		},
		takesBack: func(turn, request gjson.Result) bool {
			return turn.Get("reasoning_details.#.[text,signature]").Raw == `[["Hm.","signed"]]` && request.Get("tools").Exists()
		},
	},
	"mistral": {
		thoughts:  []object{{"content": []object{{"type": "thinking", "thinking": []object{{"type": "text", "text": "Hm."}}}}}},
		parts:     true,
		takesBack: func(turn, _ gjson.Result) bool { return !turn.Get("reasoning_content").Exists() },
	},
}

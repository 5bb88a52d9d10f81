package llm

import (
	"context"
	"slices"
	"strings"

	"ripple/internal/data/settings"
	"ripple/llm/internal/cache"
	"ripple/llm/internal/chat"
	"ripple/llm/internal/source"
	"ripple/llm/internal/tools"
	"ripple/llm/tokens"
)

// The bounds on one exchange's use of tools, besides that on its tokens.
const (
	toolRounds    = 4
	callsPerRound = 8
)

// Tool describes a question that can be asked about the change, with the JSON Schema of its arguments.
type Tool = chat.Tool

// Tools lists what [Reviewer.Call] answers.
func Tools() []Tool { return tools.All() }

// Call runs a tool with its arguments in JSON, and returns one page of compact, redacted text. It needs no model.
func (r *Reviewer) Call(ctx context.Context, name string, arguments []byte) (string, error) {
	if err := r.files.Err(); err != nil {
		return "", err
	}
	box := r.tools
	box.Progress = func(int, int) {}
	return box.Call(ctx, name, string(arguments))
}

// toolBudget bounds the tokens that tools may add to one exchange.
func toolBudget(options *settings.Review) int { return max(options.Budget, 2000) }

// offeredTools returns the tools of the job's mode: none for the bare diff, and none of the graph's without the graph.
func (r *run) offeredTools() []Tool {
	mode := r.job.Mode
	return slices.DeleteFunc(Tools(), func(tool Tool) bool {
		plain := strings.HasPrefix(tool.Name, "search_") || tool.Name == "file_lines" || tool.Name == "diff"
		return !r.settings.Tools || !mode.UsesGraph() && (!mode.Retrieves() || !plain)
	})
}

func (t *exchange) offerTools() {
	t.request.Tools = t.offeredTools()
	for _, tool := range t.request.Tools {
		t.key = cache.Key(t.key, tool.Name)
	}
}

// useTools answers every call of one turn.
func (t *exchange) useTools(ctx context.Context, turn chat.Message) {
	t.request.Messages = append(t.request.Messages, turn)
	for i, call := range turn.Calls {
		result := "Not run: too much has been asked for."
		if i < callsPerRound && t.toolRoom > 0 {
			result = t.useTool(ctx, call)
		}
		t.request.Messages = append(t.request.Messages, chat.Message{Role: chat.Result, Text: result, Answers: call})
		t.key = cache.Key(t.key, call.Name, call.Arguments, result)
	}
	if t.rounds++; t.rounds == toolRounds || t.toolRoom <= 0 {
		t.demandAnswer("No more tools can be called. Answer now.")
	}
}

// useTool returns a call's answer, cut to the room that is left. An error is an answer too: the model can try again.
func (t *exchange) useTool(ctx context.Context, call chat.Call) string {
	t.emit(Event{Kind: ToolCall, Text: tools.Describe(call)})
	box := t.tools
	box.Progress = t.embedded
	result, err := box.Call(ctx, call.Name, call.Arguments)
	if err != nil {
		result = "Error: " + t.files.Prose(err.Error())
	}
	lines := source.Split(result)
	n := tokens.Fit(lines, t.toolRoom)
	if t.toolRoom -= tokens.Count(result); n < len(lines) {
		return strings.Join(append(lines[:n], "(the rest is over the budget)"), "\n")
	}
	return result
}

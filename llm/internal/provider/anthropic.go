package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"ripple/llm/internal/chat"
)

// anthropicMaxTokens is the default limit on a reply, which the API requires. Thinking is paid from it too.
const anthropicMaxTokens = 16000

// claude speaks Anthropic's Messages API.
type claude struct {
	*wire
	messages    anthropic.MessageService
	replyTokens int64
}

func newAnthropic(w *wire, limits Limits) chat.Model {
	options := []option.RequestOption{option.WithHTTPClient(w), option.WithMaxRetries(0), option.WithBaseURL(w.Address + "/")}
	if w.Key != "" {
		options = append(options, option.WithAPIKey(w.Key))
	}
	if w.Key != "" && !w.isProvidersOwn() {
		options = append(options, option.WithHeader("X-Api-Key", w.Key)) // a gateway may not know the SDK's bearer header
	}
	// A service made by itself takes no token, address or profile from the environment.
	return &claude{w, anthropic.NewMessageService(options...), int64(cmp.Or(limits.Reply, anthropicMaxTokens))}
}

// Send implements [chat.Model].
func (c *claude) Send(ctx context.Context, request chat.Request, onText func(string)) (chat.Reply, error) {
	stream := c.messages.NewStreaming(ctx, c.params(request))
	defer stream.Close() //nolint:errcheck // only read
	var message anthropic.Message
	reason := ""
	for stream.Next() {
		event := stream.Current()
		if err := message.Accumulate(event); err != nil {
			return chat.Reply{}, c.broken(ctx, err)
		}
		if event.Delta.Text != "" {
			onText(event.Delta.Text)
		}
		if event.Type == "message_stop" {
			reason = string(message.StopReason)
		}
	}
	reply := anthropicReply(message)
	if inStream, ok := errors.AsType[*anthropic.Error](stream.Err()); ok {
		return reply, c.refusal(0, nil, []byte(inStream.RawJSON()))
	} else if stream.Err() != nil {
		return reply, c.broken(ctx, stream.Err())
	}
	return reply, c.stopped(reason)
}

func (c *claude) params(request chat.Request) anthropic.MessageNewParams {
	params := anthropic.MessageNewParams{
		Model: c.Model, MaxTokens: c.replyTokens,
		// The tools and the instructions are the same for every hunk, so they are cached.
		System: []anthropic.TextBlockParam{{Text: request.System, CacheControl: anthropic.NewCacheControlEphemeralParam()}},
	}
	for _, tool := range request.Tools {
		required, _ := tool.Schema["required"].([]string)
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name: tool.Name, Description: anthropic.String(tool.Description),
			InputSchema: anthropic.ToolInputSchemaParam{Properties: tool.Schema["properties"], Required: required},
		}})
	}
	if request.Final && len(params.Tools) > 0 { // the tools stay, because earlier turns name them
		params.ToolChoice.OfNone = &anthropic.ToolChoiceNoneParam{}
	}
	for _, m := range request.Messages {
		params.Messages = appendAnthropic(params.Messages, m)
	}
	// After a tool call all of this is sent again. With no tools it never is, and caching it would only cost more.
	if last := params.Messages[len(params.Messages)-1].OfUser; len(params.Tools) > 0 && last != nil {
		*last.Content[len(last.Content)-1].GetCacheControl() = anthropic.NewCacheControlEphemeralParam()
	}
	return params
}

// appendAnthropic adds a message. All results of one turn, and any text after them, share one user message.
func appendAnthropic(messages []anthropic.MessageParam, m chat.Message) []anthropic.MessageParam {
	block := anthropic.NewTextBlock(m.Text)
	switch m.Role {
	case chat.Assistant:
		var whole anthropic.Message
		if json.Unmarshal(m.Native, &whole) == nil {
			// The API may write an empty text block before a tool call, and refuses to take one back.
			whole.Content = slices.DeleteFunc(whole.Content, func(b anthropic.ContentBlockUnion) bool {
				return b.Type == "text" && strings.TrimSpace(b.Text) == ""
			})
			return append(messages, whole.ToParam())
		}
		return append(messages, anthropic.NewAssistantMessage(block))
	case chat.Result:
		block = anthropic.NewToolResultBlock(m.Answers.ID, m.Text, false)
	}
	if last := len(messages) - 1; last >= 0 && messages[last].OfUser != nil {
		messages[last].OfUser.Content = append(messages[last].OfUser.Content, block)
		return messages
	}
	return append(messages, anthropic.NewUserMessage(block))
}

func anthropicReply(message anthropic.Message) chat.Reply {
	used := message.Usage
	reply := chat.Reply{
		Message: chat.Message{Role: chat.Assistant},
		Usage:   chat.Usage{Input: int(used.InputTokens + used.CacheCreationInputTokens + used.CacheReadInputTokens), Output: int(used.OutputTokens)},
	}
	for _, block := range message.Content {
		reply.Text += block.Text
		if block.Type == "tool_use" {
			reply.Calls = append(reply.Calls, chat.Call{ID: block.ID, Name: block.Name, Arguments: string(block.Input)})
		}
	}
	if len(reply.Calls) > 0 {
		reply.Native = json.RawMessage(message.RawJSON())
	}
	return reply
}

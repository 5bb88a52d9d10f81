package provider

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/openai/openai-go/v3/shared"
	"github.com/tidwall/gjson"

	"ripple/llm/internal/chat"
)

// completions speaks Chat Completions, to Azure, Gemini, OpenRouter or any compatible server.
type completions struct{ openAI }

func newCompletions(c *wire, limits Limits) chat.Model { return completions{newOpenAI(c, limits)} }

// Send implements [chat.Model].
func (c completions) Send(ctx context.Context, request chat.Request, onText func(string)) (chat.Reply, error) {
	return c.sendWithout(func() (chat.Reply, []*feature, error) {
		params, used := c.params(request)
		reply, err := c.stream(ctx, params, onText)
		return reply, used, err
	})
}

// params sets no temperature, which reasoning models refuse.
func (c completions) params(request chat.Request) (params openai.ChatCompletionNewParams, used []*feature) {
	params.Model, params.Messages = c.Model, c.messages(request)
	if c.replyTokens > 0 {
		params.MaxCompletionTokens = openai.Int(c.replyTokens)
	}
	// OpenRouter passes a request on to providers that refuse past tool calls without the tools' descriptions.
	offersTools := !request.Final || c.Provider == "openrouter" && len(request.Messages) > 1
	switch {
	case offersTools && len(request.Tools) > 0 && c.allow(toolCalls):
		for _, tool := range request.Tools {
			params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(shared.FunctionDefinitionParam{
				Name: tool.Name, Description: openai.String(tool.Description), Parameters: tool.Schema,
			}))
		}
		if request.Final {
			params.ToolChoice.OfAuto = openai.String("none")
		}
		if c.allow(reasoningWithTools) {
			used = append(used, reasoningWithTools)
		} else {
			params.ReasoningEffort = shared.ReasoningEffortNone
		}
		used = append(used, toolCalls)
	case request.Schema != nil && c.allow(structuredOutput):
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: "answer", Schema: request.Schema},
		}
		used = append(used, structuredOutput)
	}
	if c.allow(usageReport) {
		params.StreamOptions.IncludeUsage = openai.Bool(true)
		used = append(used, usageReport)
	}
	return params, used
}

func (c completions) messages(request chat.Request) []openai.ChatCompletionMessageParamUnion {
	messages := []openai.ChatCompletionMessageParamUnion{c.system(request.System)}
	for _, m := range request.Messages {
		switch m.Role {
		case chat.User:
			messages = append(messages, openai.UserMessage(m.Text))
		case chat.Result:
			messages = append(messages, openai.ToolMessage(m.Text, m.Answers.ID))
		case chat.Assistant:
			turn := m.Native
			if turn == nil {
				turn = (&assistantTurn{}).encode(m)
			}
			messages = append(messages, param.Override[openai.ChatCompletionMessageParamUnion](turn))
		}
	}
	return messages
}

// system returns the instructions. Through OpenRouter, Anthropic's models cache only what is marked; others need no mark.
func (c completions) system(text string) openai.ChatCompletionMessageParamUnion {
	if c.Provider != "openrouter" || !strings.HasPrefix(c.Model, "anthropic/") {
		return openai.SystemMessage(text)
	}
	part := openai.ChatCompletionContentPartTextParam{Text: text}
	part.SetExtraFields(map[string]any{"cache_control": json.RawMessage(`{"type":"ephemeral"}`)})
	return openai.SystemMessage([]openai.ChatCompletionContentPartTextParam{part})
}

func (c completions) stream(ctx context.Context, params openai.ChatCompletionNewParams, onText func(string)) (chat.Reply, error) {
	service := openai.NewChatCompletionService(c.options...)
	stream := service.NewStreaming(ctx, params, option.WithMiddleware(streamWholeBody))
	defer stream.Close() //nolint:errcheck // only read
	var (
		reply  chat.Reply
		turn   assistantTurn
		reason string
	)
	for stream.Next() {
		chunk := stream.Current()
		if chunk.Usage.PromptTokens+chunk.Usage.CompletionTokens > 0 {
			reply.Usage = chat.Usage{Input: int(chunk.Usage.PromptTokens), Output: int(chunk.Usage.CompletionTokens)}
		}
		for _, choice := range chunk.Choices {
			if piece := turn.add(gjson.Get(choice.RawJSON(), "delta")); piece != "" {
				onText(piece)
			}
			if choice.FinishReason != "" {
				reason = choice.FinishReason
			}
		}
	}
	reply.Message = turn.message()
	if inStream, ok := errors.AsType[*ssestream.StreamError](stream.Err()); ok {
		return reply, c.refusal(0, nil, inStream.Event.Data)
	} else if stream.Err() != nil {
		return reply, c.broken(ctx, stream.Err())
	}
	return reply, c.stopped(reason)
}

package provider

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/packages/ssestream"
	sdk "github.com/openai/openai-go/v3/responses"
	"github.com/tidwall/gjson"

	"ripple/llm/internal/chat"
)

// responses speaks OpenAI's Responses API.
//
// By default that API keeps each request on the server. ripple asks it not to, and so sends a turn's reasoning back itself.
type responses struct{ openAI }

func newResponses(c *wire, limits Limits) chat.Model { return responses{newOpenAI(c, limits)} }

// Send implements [chat.Model].
func (r responses) Send(ctx context.Context, request chat.Request, onText func(string)) (chat.Reply, error) {
	return r.sendWithout(func() (chat.Reply, []*feature, error) {
		params, used := r.params(request)
		reply, err := r.stream(ctx, params, onText)
		return reply, used, err
	})
}

func (r responses) params(request chat.Request) (params sdk.ResponseNewParams, used []*feature) {
	params = sdk.ResponseNewParams{
		Model: r.Model, Instructions: openai.String(request.System), Store: openai.Bool(false),
		// Requests with one key meet the same cache, and all of a review's start with the same instructions.
		PromptCacheKey: openai.String(fmt.Sprintf("ripple-%.8x", sha256.Sum256([]byte(request.System)))),
	}
	for _, m := range request.Messages {
		params.Input.OfInputItemList = append(params.Input.OfInputItemList, inputItems(m)...)
	}
	if r.replyTokens > 0 {
		params.MaxOutputTokens = openai.Int(r.replyTokens)
	}
	if len(request.Tools) > 0 && r.allow(toolCalls) {
		for _, tool := range request.Tools { // strict is this API's default, and would make every argument required
			params.Tools = append(params.Tools, sdk.ToolUnionParam{OfFunction: &sdk.FunctionToolParam{
				Name: tool.Name, Description: openai.String(tool.Description), Parameters: tool.Schema, Strict: openai.Bool(false),
			}})
		}
		if request.Final { // the tools stay, so that the cached prefix still fits
			params.ToolChoice.OfToolChoiceMode = param.NewOpt(sdk.ToolChoiceOptionsNone)
		}
		if r.allow(encryptedReasoning) {
			params.Include = []sdk.ResponseIncludable{sdk.ResponseIncludableReasoningEncryptedContent}
			used = append(used, encryptedReasoning)
		}
		used = append(used, toolCalls)
	}
	if schema, ok := gjson.ParseBytes(request.Schema).Value().(object); ok && r.allow(structuredOutput) {
		params.Text.Format.OfJSONSchema = &sdk.ResponseFormatTextJSONSchemaConfigParam{Name: "answer", Schema: schema, Strict: openai.Bool(false)}
		used = append(used, structuredOutput)
	}
	return params, used
}

func inputItems(m chat.Message) (items []sdk.ResponseInputItemUnionParam) {
	add := func(item any) { items = append(items, param.Override[sdk.ResponseInputItemUnionParam](item)) }
	switch {
	case m.Role == chat.Result:
		add(object{"type": "function_call_output", "call_id": m.Answers.ID, "output": m.Text})
	case m.Native != nil:
		for _, item := range gjson.ParseBytes(m.Native).Array() {
			add(json.RawMessage(item.Raw))
		}
	default:
		if m.Text != "" {
			add(object{"role": m.Role, "content": m.Text})
		}
		for _, call := range m.Calls {
			add(object{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": validObject(call.Arguments)})
		}
	}
	return items
}

func (r responses) stream(ctx context.Context, params sdk.ResponseNewParams, onText func(string)) (chat.Reply, error) {
	service := sdk.NewResponseService(r.options...)
	stream := service.NewStreaming(ctx, params)
	defer stream.Close() //nolint:errcheck // only read
	for stream.Next() {
		switch event := gjson.Parse(stream.Current().RawJSON()); event.Get("type").Str {
		case "response.output_text.delta":
			onText(event.Get("delta").Str)
		case "response.completed", "response.incomplete":
			reply, reason := readResponse(event.Get("response"))
			return reply, r.stopped(reason)
		case "response.failed":
			return chat.Reply{}, r.refusal(0, nil, []byte(event.Get("response").Raw))
		case "error":
			return chat.Reply{}, r.refusal(0, nil, []byte(event.Raw))
		}
	}
	if inStream, ok := errors.AsType[*ssestream.StreamError](stream.Err()); ok {
		return chat.Reply{}, r.refusal(0, nil, inStream.Event.Data)
	} else if stream.Err() != nil {
		return chat.Reply{}, r.broken(ctx, stream.Err())
	}
	return chat.Reply{}, r.stopped("")
}

// readResponse returns a finished response, and why it ended.
func readResponse(response gjson.Result) (reply chat.Reply, reason string) {
	reply.Role, reason = chat.Assistant, cmp.Or(response.Get("incomplete_details.reason").Str, "stop")
	reply.Usage = chat.Usage{Input: int(response.Get("usage.input_tokens").Int()), Output: int(response.Get("usage.output_tokens").Int())}
	for _, item := range response.Get("output").Array() {
		if item.Get("type").Str == "function_call" {
			reply.Calls = append(reply.Calls, chat.Call{ID: item.Get("call_id").Str, Name: item.Get("name").Str, Arguments: item.Get("arguments").Str})
		}
		for _, part := range item.Get("content").Array() {
			switch part.Get("type").Str {
			case "output_text":
				reply.Text += part.Get("text").Str
			case "refusal":
				reason = "refusal"
			}
		}
	}
	if len(reply.Calls) > 0 {
		reply.Native = json.RawMessage(response.Get("output").Raw)
	}
	return reply, reason
}

package provider

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/openai/openai-go/v3/shared"
	"github.com/tidwall/gjson"

	"ripple/llm/internal/chat"
)

// openAI speaks Chat Completions, to OpenAI, Azure or a compatible server.
type openAI struct {
	*wire
	options []option.RequestOption
	// What the server has objected to, and is not sent again.
	noTools, noSchema, noUsage, noReasoning atomic.Bool
}

func newOpenAI(w *wire) *openAI {
	// The services are made one by one: openai.NewClient would add keys and headers from the environment.
	options := []option.RequestOption{option.WithHTTPClient(w), option.WithMaxRetries(0)}
	switch {
	case w.Provider == "openai":
		options = append(options, option.WithBaseURL(w.Address+"/"), option.WithAPIKey(w.Key))
	case w.apiVersion == "":
		options = append(options, option.WithBaseURL(w.Address+"/openai/v1/"), option.WithAPIKey(w.Key), option.WithHeader("Api-Key", w.Key))
	default:
		options = append(options, option.WithBaseURL(w.Address+"/openai/deployments/"+url.PathEscape(w.Model)+"/"),
			option.WithQuery("api-version", w.apiVersion), option.WithHeader("Api-Key", w.Key))
	}
	return &openAI{wire: w, options: options}
}

// Send implements [chat.Model]. When the server objects to an optional feature, it asks again without.
func (o *openAI) Send(ctx context.Context, request chat.Request, onText func(string)) (chat.Reply, error) {
	for {
		params := o.params(request)
		reply, err := o.stream(ctx, params, onText)
		switch {
		case len(params.Tools) > 0 && params.ReasoningEffort == "" && objectsTo(err, "reasoning_effort"):
			o.noReasoning.Store(true)
		case len(params.Tools) > 0 && objectsTo(err, "tool", "function", "jinja", "reasoning_effort"):
			o.noTools.Store(true)
		case params.ResponseFormat.OfJSONSchema != nil && objectsTo(err, "response_format", "schema", "grammar", "structured"):
			o.noSchema.Store(true)
		case params.StreamOptions.IncludeUsage.Valid() && objectsTo(err, "stream_options", "include_usage"):
			o.noUsage.Store(true)
		default:
			return reply, err
		}
	}
}

func (o *openAI) params(request chat.Request) openai.ChatCompletionNewParams {
	// No temperature and no limit on length: reasoning models refuse the one and spend the other on thought.
	params := openai.ChatCompletionNewParams{Model: o.Model, Messages: openAIMessages(request)}
	if !o.noUsage.Load() {
		params.StreamOptions.IncludeUsage = openai.Bool(true)
	}
	if !request.Final && !o.noTools.Load() {
		for _, tool := range request.Tools {
			params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(shared.FunctionDefinitionParam{
				Name: tool.Name, Description: openai.String(tool.Description), Parameters: tool.Schema,
			}))
		}
	}
	if len(params.Tools) > 0 && o.noReasoning.Load() {
		params.ReasoningEffort = shared.ReasoningEffortNone
	}
	if request.Schema != nil && len(params.Tools) == 0 && !o.noSchema.Load() {
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: "answer", Schema: request.Schema},
		}
	}
	return params
}

func openAIMessages(request chat.Request) []openai.ChatCompletionMessageParamUnion {
	messages := []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(request.System)}
	for _, m := range request.Messages {
		switch m.Role {
		case chat.User:
			messages = append(messages, openai.UserMessage(m.Text))
		case chat.Result:
			messages = append(messages, openai.ToolMessage(m.Text, m.Answers.ID))
		case chat.Assistant:
			turn := openai.AssistantMessage(m.Text)
			for _, call := range m.Calls {
				turn.OfAssistant.ToolCalls = append(turn.OfAssistant.ToolCalls, openai.ChatCompletionMessageToolCallUnionParam{
					OfFunction: &openai.ChatCompletionMessageFunctionToolCallParam{
						ID:       call.ID,
						Function: openai.ChatCompletionMessageFunctionToolCallFunctionParam{Name: call.Name, Arguments: validObject(call.Arguments)},
					},
				})
			}
			messages = append(messages, turn)
		}
	}
	return messages
}

// validObject returns a call's arguments in a form that a server will take back.
func validObject(arguments string) string {
	if gjson.Valid(arguments) && gjson.Parse(arguments).IsObject() {
		return arguments
	}
	return "{}"
}

func (o *openAI) stream(ctx context.Context, params openai.ChatCompletionNewParams, onText func(string)) (chat.Reply, error) {
	service := openai.NewChatCompletionService(o.options...)
	stream := service.NewStreaming(ctx, params, option.WithMiddleware(streamWholeBody))
	defer stream.Close() //nolint:errcheck // only read
	var (
		reply  chat.Reply
		text   strings.Builder
		calls  callJoiner
		reason string
	)
	for stream.Next() {
		chunk := stream.Current()
		if chunk.Usage.PromptTokens+chunk.Usage.CompletionTokens > 0 {
			reply.Usage = chat.Usage{Input: int(chunk.Usage.PromptTokens), Output: int(chunk.Usage.CompletionTokens)}
		}
		for _, choice := range chunk.Choices {
			if piece := choice.Delta.Content; piece != "" {
				text.WriteString(piece)
				onText(piece)
			}
			for _, piece := range choice.Delta.ToolCalls {
				calls.add(piece)
			}
			reason = cmp.Or(choice.FinishReason, reason)
		}
	}
	reply.Message = chat.Message{Role: chat.Assistant, Text: text.String(), Calls: calls.calls}
	if inStream, ok := errors.AsType[*ssestream.StreamError](stream.Err()); ok {
		return reply, o.refusal(0, nil, inStream.Event.Data)
	} else if stream.Err() != nil {
		return reply, o.broken(ctx, stream.Err())
	}
	return reply, o.stopped(reason)
}

// callJoiner joins the pieces of tool calls. Some servers give every call the same index, or none,
// so a new id also starts a new call.
type callJoiner struct {
	calls   []chat.Call
	byIndex map[int64]int
}

func (j *callJoiner) add(piece openai.ChatCompletionChunkChoiceDeltaToolCall) {
	at, known := j.byIndex[piece.Index]
	if !known || piece.ID != "" && piece.ID != j.calls[at].ID {
		if j.byIndex == nil {
			j.byIndex = map[int64]int{}
		}
		at = len(j.calls)
		j.byIndex[piece.Index] = at
		j.calls = append(j.calls, chat.Call{ID: cmp.Or(piece.ID, fmt.Sprintf("call_%d", at))})
	}
	j.calls[at].Name = cmp.Or(j.calls[at].Name, piece.Function.Name)
	j.calls[at].Arguments += piece.Function.Arguments
}

// streamWholeBody rewrites the answer of a server that ignores "stream" as a stream of one chunk.
func streamWholeBody(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
	response, err := next(request)
	if err != nil {
		return nil, err
	}
	body := bufio.NewReader(response.Body)
	var events io.Reader = body
	if startsWithBrace(body) {
		whole, err := io.ReadAll(body)
		if err != nil {
			return nil, errors.Join(err, response.Body.Close())
		}
		events = strings.NewReader("data: " + asChunk(whole) + "\n\n")
	}
	response.Body = struct {
		io.Reader
		io.Closer
	}{events, response.Body}
	return response, nil
}

func startsWithBrace(body *bufio.Reader) bool {
	for n := 1; ; n++ {
		head, err := body.Peek(n)
		if head = bytes.TrimSpace(head); err != nil || len(head) > 0 {
			return string(head) == "{"
		}
	}
}

func asChunk(whole []byte) string {
	if !gjson.ValidBytes(whole) {
		return "{}"
	}
	completion := gjson.GetBytes(whole, "@ugly")
	choice := completion.Get("choices.0")
	if !choice.Get("message").IsObject() {
		return completion.Raw
	}
	return fmt.Sprintf(`{"choices":[{"delta":%s,"finish_reason":%q}],"usage":%s}`,
		choice.Get("message").Raw, cmp.Or(choice.Get("finish_reason").Str, "stop"), cmp.Or(completion.Get("usage").Raw, "null"))
}

// Embed implements [chat.Embedder].
func (o *openAI) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	service := openai.NewEmbeddingService(o.options...)
	response, err := service.New(ctx, openai.EmbeddingNewParams{Model: o.Model, Input: openai.EmbeddingNewParamsInputUnion{OfArrayOfStrings: texts}})
	if err != nil {
		return nil, o.broken(ctx, err)
	}
	vectors := make([][]float32, len(response.Data))
	for i, item := range response.Data {
		if item.JSON.Index.Valid() && item.Index >= 0 && int(item.Index) < len(vectors) {
			i = int(item.Index)
		}
		for _, x := range item.Embedding {
			vectors[i] = append(vectors[i], float32(x))
		}
	}
	return vectors, o.checkVectors(vectors, len(texts))
}

func (t Target) checkVectors(vectors [][]float32, want int) error {
	good := 0
	for _, v := range vectors {
		if len(v) > 0 && len(v) == len(vectors[0]) {
			good++
		}
	}
	if good == want && len(vectors) == want {
		return nil
	}
	return &chat.Fault{
		Kind:   chat.Fatal,
		Cause:  fmt.Sprintf("%s gave %d embeddings for %d texts", t.Address, good, want),
		Remedy: "check that " + t.prefix + "MODEL names an embedding model",
	}
}

package provider

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"

	"ripple/llm/internal/chat"
)

// ollamaReply is the room kept for a reply, in tokens, and the step in which the window grows.
const ollamaReply = 4096

// ollama speaks Ollama's native API, since its /v1 cannot set the window and silently cuts a long prompt.
type ollama struct {
	*wire
	// window never changes between requests: a change would reload the model.
	window  int
	noTools atomic.Bool
}

func newOllama(w *wire, limits Limits) *ollama {
	need := limits.Prompt*5/4 + ollamaReply // other tokenizers take more tokens for the same code
	return &ollama{wire: w, window: (need + ollamaReply - 1) / ollamaReply * ollamaReply}
}

type ollamaMessage struct {
	Role     chat.Role    `json:"role"`
	Content  string       `json:"content"`
	Calls    []ollamaCall `json:"tool_calls,omitempty"`
	ToolName string       `json:"tool_name,omitempty"`
}

type ollamaCall struct {
	Function struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
	} `json:"function"`
}

type ollamaChunk struct {
	Message ollamaMessage `json:"message"`
	Done    bool          `json:"done"`
	Reason  string        `json:"done_reason"`
	Input   int           `json:"prompt_eval_count"`
	Output  int           `json:"eval_count"`
	Error   string        `json:"error"`
}

// Send implements [chat.Model].
func (o *ollama) Send(ctx context.Context, request chat.Request, onText func(string)) (chat.Reply, error) {
	if request.Final || o.noTools.Load() {
		request.Tools = nil
	}
	body, err := o.post(ctx, "/api/chat", o.params(request))
	if len(request.Tools) > 0 && objectsTo(err, "tool") {
		o.noTools.Store(true)
		return o.Send(ctx, request, onText)
	} else if err != nil {
		return chat.Reply{}, err
	}
	defer body.Close() //nolint:errcheck // only read
	return o.read(ctx, json.NewDecoder(body), onText)
}

func (o *ollama) params(request chat.Request) map[string]any {
	messages := []ollamaMessage{{Role: "system", Content: request.System}}
	for _, m := range request.Messages {
		message := ollamaMessage{Role: m.Role, Content: m.Text, ToolName: m.Answers.Name, Calls: make([]ollamaCall, len(m.Calls))}
		for i, call := range m.Calls {
			message.Calls[i].Function.Name, message.Calls[i].Function.Arguments = call.Name, json.RawMessage(validObject(call.Arguments))
		}
		messages = append(messages, message)
	}
	params := map[string]any{
		"model": o.Model, "messages": messages, "stream": true, "truncate": false, "shift": false,
		"options": map[string]any{"num_ctx": o.window, "num_predict": ollamaReply},
	}
	var tools []any
	for _, tool := range request.Tools {
		tools = append(tools, map[string]any{
			"type": "function", "function": map[string]any{"name": tool.Name, "description": tool.Description, "parameters": tool.Schema},
		})
	}
	if tools != nil {
		params["tools"] = tools
	} else if request.Schema != nil {
		params["format"] = request.Schema
	}
	return params
}

func (o *ollama) read(ctx context.Context, lines *json.Decoder, onText func(string)) (chat.Reply, error) {
	reply := chat.Reply{Message: chat.Message{Role: chat.Assistant}}
	var text strings.Builder
	for {
		var chunk ollamaChunk
		if err := lines.Decode(&chunk); errors.Is(err, io.EOF) {
			return reply, o.stopped("")
		} else if err != nil {
			return reply, o.broken(ctx, err)
		}
		if chunk.Error != "" {
			return reply, o.refusal(0, nil, []byte(chunk.Error))
		}
		if piece := chunk.Message.Content; piece != "" {
			text.WriteString(piece)
			onText(piece)
		}
		for _, call := range chunk.Message.Calls {
			reply.Calls = append(reply.Calls, chat.Call{ID: fmt.Sprintf("call_%d", len(reply.Calls)), Name: call.Function.Name, Arguments: string(call.Function.Arguments)})
		}
		if chunk.Done {
			reply.Text, reply.Usage = text.String(), chat.Usage{Input: chunk.Input, Output: chunk.Output}
			return reply, o.stopped(cmp.Or(chunk.Reason, "stop"))
		}
	}
}

// Embed implements [chat.Embedder].
func (o *ollama) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	var response struct{ Embeddings [][]float32 }
	if err := o.call(ctx, "/api/embed", map[string]any{"model": o.Model, "input": texts}, &response); err != nil {
		return nil, err
	}
	return response.Embeddings, o.checkVectors(response.Embeddings, len(texts))
}

const ollamaCloud = "https://ollama.com"

// RemoteHost returns where an Ollama server forwards the target's requests, or "" if it runs the model itself.
func (t Target) RemoteHost(ctx context.Context, limits Limits) string {
	var shown struct {
		RemoteHost string `json:"remote_host"`
	}
	if t.Provider == "ollama" {
		_ = newOllama(t.wire(limits), limits).call(ctx, "/api/show", map[string]any{"model": t.Model}, &shown) // the name may still tell
	}
	// The tag tells through Ollama's /v1 too: gpt-oss:120b-cloud, glm-4.6:cloud.
	_, tag, _ := strings.Cut(t.Model, ":")
	if t.Address != "" && strings.HasSuffix("-"+tag, "-cloud") {
		return cmp.Or(shown.RemoteHost, ollamaCloud)
	}
	return shown.RemoteHost
}

func (o *ollama) call(ctx context.Context, path string, params, response any) error {
	body, err := o.post(ctx, path, params)
	if err != nil {
		return err
	}
	defer body.Close() //nolint:errcheck // only read
	if err := json.NewDecoder(body).Decode(response); err != nil {
		return o.broken(ctx, err)
	}
	return nil
}

func (o *ollama) post(ctx context.Context, path string, params any) (io.ReadCloser, error) {
	body, err := json.Marshal(params)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, o.Address+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if o.Key != "" {
		request.Header.Set("Authorization", "Bearer "+o.Key)
	}
	response, err := o.Do(request)
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}

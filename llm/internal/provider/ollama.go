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
	"slices"
	"strings"
	"sync"

	"ripple/llm/internal/chat"

	"github.com/tidwall/gjson"
)

// The room kept for a reply, in tokens, unless the user sets it. A model's thinking is paid from it too.
const (
	ollamaReply         = 4096
	ollamaThinkingReply = 16384
)

// ollama speaks Ollama's native API, since its /v1 cannot set the window and silently cuts a long prompt.
type ollama struct {
	*wire
	limits Limits

	mu sync.Mutex
	// reply is 0 until the first request. It never changes after, since a new window would reload the model.
	reply int
}

func newOllama(w *wire, limits Limits) chat.Model {
	return &ollama{wire: w, limits: limits, reply: limits.Reply}
}

// room returns the tokens to allow for a reply, and for the whole window.
func (o *ollama) room(ctx context.Context) (reply, window int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if reply = o.reply; reply == 0 {
		if reply = ollamaReply; slices.Contains(o.show(ctx).Capabilities, "thinking") {
			reply = ollamaThinkingReply
		}
		if ctx.Err() == nil {
			o.reply = reply
		}
	}
	const step = 4096
	need := o.limits.Prompt*5/4 + reply // other tokenizers take more tokens for the same code
	return reply, (need + step - 1) / step * step
}

type ollamaMessage struct {
	Role     chat.Role    `json:"role"`
	Content  string       `json:"content"`
	Thinking string       `json:"thinking,omitempty"`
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
	return o.sendWithout(func() (reply chat.Reply, used []*feature, err error) {
		if request.Final || !o.allow(toolCalls) {
			request.Tools = nil
		} else if len(request.Tools) > 0 {
			used = append(used, toolCalls)
		}
		body, err := o.post(ctx, "/api/chat", o.params(ctx, request))
		if err != nil {
			return reply, used, err
		}
		defer body.Close() //nolint:errcheck // only read
		reply, err = o.read(ctx, json.NewDecoder(body), onText)
		return reply, nil, err
	})
}

func (o *ollama) params(ctx context.Context, request chat.Request) object {
	reply, window := o.room(ctx)
	messages := []ollamaMessage{{Role: "system", Content: request.System}}
	for _, m := range request.Messages {
		message := ollamaMessage{Role: m.Role, Content: m.Text, ToolName: m.Answers.Name, Calls: make([]ollamaCall, len(m.Calls))}
		message.Thinking = gjson.ParseBytes(m.Native).Str
		for i, call := range m.Calls {
			message.Calls[i].Function.Name, message.Calls[i].Function.Arguments = call.Name, json.RawMessage(validObject(call.Arguments))
		}
		messages = append(messages, message)
	}
	params := object{
		"model": o.Model, "messages": messages, "stream": true, "truncate": false, "shift": false,
		"options": object{"num_ctx": window, "num_predict": reply},
	}
	var tools []any
	for _, tool := range request.Tools {
		tools = append(tools, object{
			"type": "function", "function": object{"name": tool.Name, "description": tool.Description, "parameters": tool.Schema},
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
	var text, thinking strings.Builder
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
		thinking.WriteString(chunk.Message.Thinking)
		if piece := chunk.Message.Content; piece != "" {
			text.WriteString(piece)
			onText(piece)
		}
		for _, call := range chunk.Message.Calls {
			reply.Calls = append(reply.Calls, chat.Call{ID: fmt.Sprintf("call_%d", len(reply.Calls)), Name: call.Function.Name, Arguments: string(call.Function.Arguments)})
		}
		if chunk.Done {
			reply.Text, reply.Usage = text.String(), chat.Usage{Input: chunk.Input, Output: chunk.Output}
			if len(reply.Calls) > 0 && thinking.Len() > 0 {
				reply.Native, _ = json.Marshal(thinking.String()) // a string always encodes
			}
			return reply, o.stopped(cmp.Or(chunk.Reason, "stop"))
		}
	}
}

// Embed implements [chat.Embedder].
func (o *ollama) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	var response struct{ Embeddings [][]float32 }
	if err := o.call(ctx, "/api/embed", object{"model": o.Model, "input": texts}, &response); err != nil {
		return nil, err
	}
	return response.Embeddings, o.checkVectors(response.Embeddings, len(texts))
}

const ollamaCloud = "https://ollama.com"

// ollamaModel is what a server tells of one of its models.
type ollamaModel struct {
	RemoteHost   string `json:"remote_host"`
	Capabilities []string
}

// show returns a zero model on failure, which the request for a review then meets and reports.
func (o *ollama) show(ctx context.Context) (shown ollamaModel) {
	_ = o.call(ctx, "/api/show", object{"model": o.Model}, &shown)
	return shown
}

// RemoteHost returns where an Ollama server forwards the target's requests, or "" if it runs the model itself.
func (t Target) RemoteHost(ctx context.Context, limits Limits) string {
	var shown ollamaModel
	if t.Provider == "ollama" {
		shown = (&ollama{wire: t.wire(limits)}).show(ctx)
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
	return o.send(request)
}

func (o *ollama) send(request *http.Request) (io.ReadCloser, error) {
	if o.Key != "" {
		request.Header.Set("Authorization", "Bearer "+o.Key)
	}
	response, err := o.Do(request)
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}

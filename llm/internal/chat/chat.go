// Package chat describes an exchange with a model in terms that every provider shares.
//
// Invariant: a [Model] makes one attempt and never waits or retries; it returns a whole reply or a [Fault].
package chat

import (
	"context"
	"encoding/json"
)

// Model is a chat model behind some provider. It is safe for concurrent use.
type Model interface {
	// Send streams the reply's text through onText. With a fault, the reply still holds the tokens used.
	Send(ctx context.Context, request Request, onText func(string)) (Reply, error)
}

// Embedder turns texts into vectors, one for each, in order.
type Embedder interface {
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// Request is one turn's input.
type Request struct {
	System   string
	Messages []Message
	Tools    []Tool
	// Final asks for an answer in text, with no further tool call.
	Final bool
	// Schema is the JSON Schema of the wanted answer, or nil. A provider may ignore it.
	Schema json.RawMessage
}

// Role says who wrote a message.
type Role string

// The roles in an exchange.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Result    Role = "tool"
)

// Message is one entry of an exchange.
type Message struct {
	Role Role
	Text string
	// Calls are the tools that the assistant asks for; Answers is the call that a Result answers.
	Calls   []Call
	Answers Call
	// Native is the assistant's turn in the provider's own form, where that must be sent back whole.
	Native json.RawMessage `json:",omitempty"`
}

// Call is the model's request to run a tool. Arguments is JSON as the model wrote it, so it may be invalid.
type Call struct {
	ID, Name, Arguments string
}

// Tool describes a tool to the model.
type Tool struct {
	Name, Description string
	// Schema is the JSON Schema of the arguments.
	Schema map[string]any
}

// Reply is the model's turn.
type Reply struct {
	Message
	Usage Usage
	// Notices tell the user, once each, of a feature that the server refused and that ripple now goes without.
	Notices []string
}

// Usage counts tokens.
type Usage struct {
	Input, Output int
	// Estimated is true when a provider gave no count and ripple's tokenizer stood in.
	Estimated bool
	// Requests counts the replies that were paid for, and Cached those that were kept from before.
	Requests, Cached int
}

// Plus returns the sum of two usages.
func (u Usage) Plus(v Usage) Usage {
	return Usage{u.Input + v.Input, u.Output + v.Output, u.Estimated || v.Estimated, u.Requests + v.Requests, u.Cached + v.Cached}
}

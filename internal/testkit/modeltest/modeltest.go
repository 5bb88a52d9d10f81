// Package modeltest runs a model server on loopback for tests. It speaks the protocols of OpenAI, Azure, Anthropic
// and Ollama, and the dialects of Gemini, OpenRouter, DeepSeek and Mistral. The test decides each reply:
//
//	server := modeltest.New(t, modeltest.Always(modeltest.Review("Fine.", 1)))
//	cmd.Env = append(cmd.Env, server.Env()...)
//
// Invariant: it refuses what the real services refuse, and a request that it must refuse fails the test.
package modeltest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	"ripple/internal/data/settings"

	"github.com/tidwall/gjson"
)

// Key is the only key that a server takes.
const Key = "modeltest-7f3a9c1e5b"

// The token counts that every reply reports.
const (
	InputTokens  = 100
	OutputTokens = 20
)

// Request is a chat request, whatever its protocol.
type Request struct {
	// Text is all the messages in order, the system prompt first. Last is the last of them.
	Text, Last string
	// Tools names the tools that the model may call.
	Tools  []string
	Header http.Header
	// Body is the request's JSON.
	Body gjson.Result
}

// Verifies reports whether the request is a second pass over a finding.
func (r Request) Verifies() bool { return strings.Contains(r.Text, `"verdict"`) }

// Reply is what the server does with a request.
type Reply struct {
	Text  string
	Calls []Call
	// Status, if not 0, makes it an error with Header, whose message is Text and whose type and code are Code.
	// With status 200 the error comes inside the stream.
	Status int
	Code   string
	Header map[string]string
	// CutOff ends it at the length limit. Drop closes the stream before its end.
	CutOff, Drop bool
	// Wait, if not nil, holds the end of the stream back until it is closed or the client leaves.
	Wait <-chan struct{}
	// Whole ignores "stream" and sends one body, as some compatible servers do.
	Whole bool
}

// Call is a tool call, with its arguments as JSON.
type Call struct {
	Name, Arguments string
}

// Finding is one finding in a [Review].
type Finding struct {
	File       string `json:"file"`
	Line       int    `json:"line"`
	EndLine    int    `json:"end_line,omitempty"`
	Side       string `json:"side,omitempty"`
	Quote      string `json:"quote"`
	Severity   string `json:"severity"`
	Title      string `json:"title"`
	Body       string `json:"body"`
	Suggestion string `json:"suggestion,omitempty"`
}

// Review returns a reply that is a review.
func Review(summary string, score int, findings ...Finding) Reply {
	return Reply{Text: encode(object{"summary": summary, "score": score, "findings": append([]Finding{}, findings...)})}
}

// Verdict returns the reply of a second pass: "confirmed", "dismissed" or "unclear".
func Verdict(verdict, reason string) Reply {
	return Reply{Text: encode(object{"verdict": verdict, "reason": reason})}
}

// Always gives the replies in order, and the last to every request from then on.
func Always(replies ...Reply) func(Request) Reply {
	var mu sync.Mutex
	return func(Request) Reply {
		mu.Lock()
		defer mu.Unlock()
		reply := replies[0]
		if len(replies) > 1 {
			replies = replies[1:]
		}
		return reply
	}
}

// T is the part of a test that a server needs.
type T interface {
	Errorf(format string, args ...any)
	Cleanup(func())
}

// Server is a running model server.
type Server struct {
	// URL is its address, with no path.
	URL string
	// RemoteHost, if set before the first request, makes its Ollama model a cloud model.
	RemoteHost string
	// Capabilities, likewise, lists what that model can do, such as "thinking".
	Capabilities []string

	t        T
	respond  func(Request) Reply
	mu       sync.Mutex
	requests []Request
	embedded []string
}

// New starts a server that lasts as long as the test. respond may be called for several requests at once.
func New(t T, respond func(Request) Reply) *Server {
	s := &Server{t: t, respond: respond}
	mux := http.NewServeMux()
	for _, base := range []string{"/v1", "/openai/v1", "/openai/deployments/test"} {
		mux.Handle("POST "+base+"/chat/completions", s.chat(openAI{}))
		mux.Handle("POST "+base+"/embeddings", s.embed(openAI{}))
	}
	for name, v := range vendors {
		mux.Handle("POST /"+name+"/v1/chat/completions", s.chat(openAI{v}))
		mux.Handle("POST /"+name+"/v1/embeddings", s.embed(openAI{v}))
	}
	mux.Handle("POST /v1/responses", s.chat(responses{}))
	mux.Handle("POST /v1/messages", s.chat(anthropic{}))
	mux.Handle("POST /api/chat", s.chat(ollama{}))
	mux.Handle("POST /api/embed", s.embed(ollama{}))
	mux.HandleFunc("POST /api/show", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(encode(object{"remote_host": s.RemoteHost, "capabilities": s.Capabilities})))
	})
	mux.HandleFunc("GET /api/tags", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(encode(object{"models": []object{{"name": "test"}}})))
	})
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL
	return s
}

// Endpoint returns the settings that reach the server as a provider. "deepseek" and "mistral" are compatible servers.
func (s *Server) Endpoint(provider string) settings.Endpoint {
	e := settings.Endpoint{Name: provider + "/test", BaseURL: s.URL, APIKey: Key}
	switch provider {
	case "openai":
		e.BaseURL += "/v1"
	case "deepseek", "mistral":
		e.Name = "openai/test"
		fallthrough
	case "gemini", "openrouter":
		e.BaseURL += "/" + provider + "/v1"
	}
	return e
}

// Env returns the variables that name the server as ripple's model, each as NAME=VALUE.
func (s *Server) Env() []string {
	e := s.Endpoint("openai")
	return []string{"RIPPLE_MODEL=" + e.Name, "RIPPLE_BASE_URL=" + e.BaseURL, "RIPPLE_API_KEY=" + e.APIKey}
}

// Requests returns the chat requests so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Embedded returns the texts that were sent for embedding so far.
func (s *Server) Embedded() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.embedded)
}

// protocol is one service's wire format.
type protocol interface {
	authorised(*http.Request) bool
	// read returns the messages' texts and the tools' names, or why the service would refuse the request.
	read(body gjson.Result) (texts, tools []string, refusal string)
	// stream returns a reply's events: those up to its content's end, and those that close it.
	stream(Reply) (content, closing []string)
	failure(reply Reply, inStream bool) string
}

func (s *Server) chat(p protocol) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		data, err := io.ReadAll(r.Body)
		if err != nil {
			return // the client has left
		}
		request := Request{Header: r.Header, Body: gjson.ParseBytes(data)}
		texts, tools, refusal := p.read(request.Body)
		if refusal != "" {
			s.t.Errorf("the model server refused a request: %s\n%s", refusal, data)
			send(w, r, p, Reply{Status: http.StatusBadRequest, Text: refusal})
			return
		}
		request.Text, request.Last, request.Tools = strings.Join(texts, "\n\n"), texts[len(texts)-1], tools
		s.mu.Lock()
		s.requests = append(s.requests, request)
		s.mu.Unlock()
		if !p.authorised(r) {
			send(w, r, p, Reply{Status: http.StatusUnauthorized, Code: "invalid_api_key", Text: "Incorrect key: " + r.Header.Get("Authorization")})
			return
		}
		send(w, r, p, s.respond(request))
	}
}

func send(w http.ResponseWriter, r *http.Request, p protocol, reply Reply) {
	for name, value := range reply.Header {
		w.Header().Set(name, value)
	}
	content, closing := p.stream(reply)
	switch {
	case reply.Status == http.StatusOK:
		content, closing = content[:1], []string{p.failure(reply, true)}
	case reply.Status != 0:
		w.WriteHeader(reply.Status)
		content, closing = nil, []string{p.failure(reply, false)}
	case reply.Whole:
		content, closing = nil, []string{wholeCompletion(reply)}
	case reply.Drop:
		closing = nil
	}
	write(w, content)
	if reply.Wait != nil {
		select {
		case <-reply.Wait:
		case <-r.Context().Done():
		}
	}
	write(w, closing)
}

func write(w http.ResponseWriter, events []string) {
	for _, event := range events {
		_, _ = io.WriteString(w, event) // the client may have left
		w.(http.Flusher).Flush()
	}
}

type object = map[string]any

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// halves cuts a text in two, so that a client must join pieces.
func halves(text string) []string {
	runes := []rune(text)
	return []string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}
}

func column(list gjson.Result) []string {
	var values []string
	for _, item := range list.Array() {
		values = append(values, item.String())
	}
	return values
}

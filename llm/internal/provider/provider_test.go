package provider

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"ripple/internal/data/settings"
	"ripple/internal/testkit/modeltest"
	"ripple/llm/internal/chat"
)

func TestMain(m *testing.M) {
	path := os.Getenv("PATH")
	os.Clearenv()
	if os.Setenv("PATH", path) != nil {
		os.Exit(1)
	}
	os.Exit(m.Run())
}

var hello = chat.Request{
	System: "Be brief.", Messages: []chat.Message{{Role: chat.User, Text: "Hello"}},
	Tools: []chat.Tool{{Name: "callers", Description: "Who calls it.", Schema: map[string]any{"type": "object", "properties": map[string]any{}}}},
}

func open(t *testing.T, e settings.Endpoint, silence time.Duration) chat.Model {
	t.Helper()
	target, err := Resolve(e, "RIPPLE_")
	if err != nil {
		t.Fatal(err)
	}
	if strings.HasSuffix(t.Name(), "/openai_itself") {
		target.profile.address = target.Address
	}
	return target.Chat(Limits{Silence: silence, Prompt: 4000})
}

func ignore(string) {}

// eachProvider runs a test against a strict server in each protocol.
func eachProvider(t *testing.T, replies []modeltest.Reply, test func(*testing.T, *modeltest.Server, settings.Endpoint)) {
	for _, name := range []string{"openai", "openai itself", "azure", "azure dated", "anthropic", "ollama", "gemini", "openrouter", "deepseek", "mistral"} {
		t.Run(name, func(t *testing.T) {
			server := modeltest.New(t, modeltest.Always(replies...))
			provider, dated := strings.CutSuffix(strings.TrimSuffix(name, " itself"), " dated")
			e := server.Endpoint(provider)
			if dated {
				e.BaseURL += "/openai/deployments/test/chat/completions?api-version=2024-10-21"
			}
			test(t, server, e)
		})
	}
}

func TestToolsAreCalledAndAnswered(t *testing.T) {
	calls := []modeltest.Call{{Name: "callers", Arguments: `{"symbol":"A"}`}, {Name: "callers", Arguments: `{"symbol":"B"}`}}
	eachProvider(t, []modeltest.Reply{{Calls: calls}, {Text: "Héllo there"}}, func(t *testing.T, server *modeltest.Server, e settings.Endpoint) {
		model, request := open(t, e, time.Minute), hello
		reply, err := model.Send(t.Context(), request, ignore)
		if err != nil || len(reply.Calls) != 2 || reply.Calls[1].Arguments != calls[1].Arguments {
			t.Fatalf("got %+v, %v", reply, err)
		}
		request.Messages, request.Final = append(slices.Clone(request.Messages), reply.Message), true
		for _, call := range reply.Calls {
			request.Messages = append(request.Messages, chat.Message{Role: chat.Result, Text: "none", Answers: call})
		}
		var pieces []string
		reply, err = model.Send(t.Context(), request, func(piece string) { pieces = append(pieces, piece) })
		if err != nil || reply.Text != "Héllo there" || len(pieces) != 2 || reply.Usage != (chat.Usage{Input: modeltest.InputTokens, Output: modeltest.OutputTokens}) {
			t.Errorf("got %+v in %q, %v", reply, pieces, err)
		}
		if got := server.Requests(); len(got[0].Tools) != 1 || len(got[1].Tools) != 0 || got[1].Last != "none" {
			t.Errorf("requests: %+v", got)
		}
	})
}

func TestFaultsAreClassified(t *testing.T) {
	for name, c := range map[string]struct {
		reply modeltest.Reply
		want  chat.Kind
	}{
		"rate limit":      {modeltest.Reply{Status: 429, Text: "too many tokens for tools"}, chat.Busy},
		"spent quota":     {modeltest.Reply{Status: 429, Code: "insufficient_quota", Text: "insufficient_quota"}, chat.Fatal},
		"bad key":         {modeltest.Reply{Status: 401, Text: "bad key " + modeltest.Key}, chat.Fatal},
		"bad key as 400":  {modeltest.Reply{Status: 400, Text: "API key not valid. Please pass a valid API key."}, chat.Fatal},
		"spending cap":    {modeltest.Reply{Status: 400, Text: "You have reached your specified API usage limits."}, chat.Fatal},
		"bad tool call":   {modeltest.Reply{Status: 500, Text: "error parsing tool call: raw='tools are not supported'"}, chat.Malformed},
		"tools mentioned": {modeltest.Reply{Status: 400, Text: "Function call is missing a thought_signature. This is required for tools to work"}, chat.Refused},
		"unknown model":   {modeltest.Reply{Status: 404}, chat.Fatal},
		"redirect":        {modeltest.Reply{Status: 307, Header: map[string]string{"Location": "/elsewhere"}}, chat.Fatal},
		"overloaded":      {modeltest.Reply{Status: 529}, chat.Busy},
		"error in stream": {modeltest.Reply{Status: 200, Code: "overloaded_error", Text: "Overloaded"}, chat.Busy},
		"too long":        {modeltest.Reply{Status: 400, Text: "prompt is too long"}, chat.TooLong},
		"dropped":         {modeltest.Reply{Text: "{}", Drop: true}, chat.Dropped},
		"cut off":         {modeltest.Reply{Text: "{", CutOff: true}, chat.CutOff},
	} {
		t.Run(name, func(t *testing.T) {
			eachProvider(t, []modeltest.Reply{c.reply}, func(t *testing.T, server *modeltest.Server, e settings.Endpoint) {
				_, err := open(t, e, time.Minute).Send(t.Context(), hello, ignore)
				if chat.KindOf(err) != c.want || strings.Contains(err.Error(), modeltest.Key) || len(server.Requests()) != 1 {
					t.Errorf("got kind %d after %d requests: %v", chat.KindOf(err), len(server.Requests()), err)
				}
			})
		})
	}
}

func TestSilenceAndCancellingEndAStream(t *testing.T) {
	eachProvider(t, []modeltest.Reply{{Text: "so far", Wait: make(chan struct{})}}, func(t *testing.T, _ *modeltest.Server, e settings.Endpoint) {
		if _, err := open(t, e, 20*time.Millisecond).Send(t.Context(), hello, ignore); chat.KindOf(err) != chat.Dropped || !strings.Contains(err.Error(), "timed out") {
			t.Errorf("silence: %v", err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		if _, err := open(t, e, time.Minute).Send(ctx, hello, func(string) { cancel() }); !errors.Is(err, context.Canceled) {
			t.Errorf("cancel: %v", err)
		}
	})
}

func TestRefusedFeaturesAreDroppedForGood(t *testing.T) {
	for _, c := range []struct {
		provider, field, message string
		status                   int
	}{
		{"openai", "tools", "tools param requires --jinja flag", 500},
		{"openai", "stream_options", "Unrecognized request argument: stream_options", 400},
		{"openai", "tools", `"auto" tool choice requires --enable-auto-tool-choice`, 400},
		{"openai", "tools", `{"type":"extra_forbidden","loc":["body","tools"],"msg":"Extra inputs are not permitted"}`, 422},
		{"openrouter", "tools", "No endpoints found that support tool use", 404},
		{"gemini", "tools", "Function calling is not enabled for models/gemma", 400},
		{"ollama", "tools", "gemma does not support tools", 400},
		{"openai", "response_format", "response_format is not supported", 400},
	} {
		server := modeltest.New(t, func(r modeltest.Request) modeltest.Reply {
			if r.Body.Get(c.field).Exists() {
				return modeltest.Reply{Status: c.status, Text: c.message}
			}
			return modeltest.Reply{Text: "ok"}
		})
		model, request := open(t, server.Endpoint(c.provider), time.Minute), hello
		request.Schema, request.Final = []byte(`{"type":"object"}`), c.field == "response_format"
		for _, notices := range []int{1, 0} {
			if reply, err := model.Send(t.Context(), request, ignore); err != nil || reply.Text != "ok" || len(reply.Notices) != notices {
				t.Errorf("%v: got %+v, %v", c, reply, err)
			}
		}
		if n := len(server.Requests()); n != 3 {
			t.Errorf("%v: %d requests, want 3", c, n)
		}
	}
}

func TestToolsOutrankReasoningWhereTheyExcludeEachOther(t *testing.T) {
	server := modeltest.New(t, modeltest.Always(modeltest.Reply{Status: 400, Text: "Function tools with reasoning_effort are not supported"}, modeltest.Reply{Text: "ok"}))
	_, err := open(t, server.Endpoint("openai"), time.Minute).Send(t.Context(), hello, ignore)
	if last := server.Requests()[1]; err != nil || last.Body.Get("reasoning_effort").Str != "none" || len(last.Tools) != 1 {
		t.Errorf("got %v after %s", err, last.Body.Raw)
	}
}

func TestLooseServersAreUnderstood(t *testing.T) {
	const call = `{"id":%q,"function":{"name":"f","arguments":"{}"}}`
	for name, c := range map[string]struct {
		body, text string
		calls      int
		fault      chat.Kind
	}{
		"one body":            {body: "\n{\n \"choices\": [{\"message\": {\"content\": \"a b\"}}]\n}", text: "a b"},
		"one body, a call":    {body: fmt.Sprintf(`{"choices":[{"message":{"content":null,"tool_calls":[`+call+`]}}]}`, "a"), calls: 1},
		"calls without index": {body: fmt.Sprintf(`data: {"choices":[{"delta":{"tool_calls":[`+call+`,`+call+`]},"finish_reason":"stop"}]}`+"\r\n\r\n", "a", "b"), calls: 2},
		"an error with 200":   {body: `{"error":{"message":"no","code":"insufficient_quota"}}`, fault: chat.Fatal},
		"half a body":         {body: `{"choices":[{"mess`, fault: chat.Dropped},
		"a web page":          {body: "<html>Sign in</html>", fault: chat.Dropped},
		"nothing":             {fault: chat.Dropped},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, c.body) }))
		reply, err := open(t, settings.Endpoint{Name: "openai/x", BaseURL: server.URL}, time.Minute).Send(t.Context(), hello, ignore)
		if reply.Text != c.text || len(reply.Calls) != c.calls || chat.KindOf(err) != c.fault {
			t.Errorf("%s: got %+v, %v", name, reply, err)
		}
		server.Close()
	}
}

func TestTheEnvironmentAddsNoHeaders(t *testing.T) {
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_ADMIN_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY"} {
		t.Setenv(name, "stray")
	}
	t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Extra: stray")
	eachProvider(t, []modeltest.Reply{{Text: "ok"}}, func(t *testing.T, server *modeltest.Server, e settings.Endpoint) {
		_, err := open(t, e, time.Minute).Send(t.Context(), hello, ignore)
		if headers := fmt.Sprint(server.Requests()[0].Header); err != nil || strings.Contains(headers, "stray") {
			t.Errorf("got %v with %s", err, headers)
		}
	})
}

func TestResolve(t *testing.T) {
	for _, c := range []struct{ name, url, want string }{
		{"openai/org/model", "localhost:8080/v1/", "http://localhost:8080/v1"},
		{"openai/x", "https://llm.example/v1/chat/completions", "https://llm.example/v1"},
		{"ollama/x", "", "http://127.0.0.1:11434"},
		{"ollama/x", "box.example", "http://box.example:11434"},
		{"ollama/x", "http://box.example:1/v1", "http://box.example:1"},
		{"anthropic/x", "https://proxy.example/v1", "https://proxy.example"},
		{"openai/x", "", "needs a key; set RIPPLE_API_KEY or OPENAI_API_KEY"},
		{"gemini/x", "", "needs a key; set RIPPLE_API_KEY or GEMINI_API_KEY"},
		{"openrouter/org/x", "", "needs a key; set RIPPLE_API_KEY or OPENROUTER_API_KEY"},
		{"azure/x", "", "set RIPPLE_BASE_URL or AZURE_OPENAI_ENDPOINT"},
		{"gpt-5", "", "is not PROVIDER/NAME"},
		{"olama/x", "", `did you mean "ollama/x"?`},
		{"meta/x", "", "openai/meta/x with RIPPLE_BASE_URL"},
		{"openai/x", "ftp://llm.example", "not an http(s) URL"},
		{"openai/x", "https://me:word@llm.example", "holds a password"},
	} {
		target, err := Resolve(settings.Endpoint{Name: c.name, BaseURL: c.url}, "RIPPLE_")
		if err == nil && target.Address != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: got %q, %v", c, target.Address, err)
		}
	}
}

func TestRetryAfter(t *testing.T) {
	for want, header := range map[time.Duration]http.Header{
		0:                       {},
		1500 * time.Millisecond: {"Retry-After": {"1.5"}},
		40 * time.Millisecond:   {"Retry-After": {"9"}, "Retry-After-Ms": {"40"}},
		time.Millisecond:        {"Retry-After": {"Mon, 02 Jan 2006 15:04:05 GMT"}},
	} {
		if got := retryAfter(header); got != want {
			t.Errorf("%v: got %v, want %v", header, got, want)
		}
	}
}

func TestEmbeddingsKeepTheirOrder(t *testing.T) {
	eachProvider(t, nil, func(t *testing.T, _ *modeltest.Server, e settings.Endpoint) {
		embedder, ok := open(t, e, time.Minute).(chat.Embedder)
		if ok == strings.HasPrefix(e.Name, "anthropic") {
			t.Fatalf("embeds: %v", ok)
		} else if !ok {
			return
		}
		vectors, err := embedder.Embed(t.Context(), []string{"price", "dog"})
		if err != nil || vectors[0][1] != 1 || vectors[1][2] != 1 {
			t.Errorf("got %v, %v", vectors, err)
		}
	})
}

func TestCommand(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands are those of a Unix shell")
	}
	for line, want := range map[string]string{
		"tr a-z A-Z | tail -n 1":  "HELLO\n",
		"echo oops >&2; exit 3":   "the model's command failed (exit status 3): oops",
		"./no-such-program-there": "no-such-program-there",
		"sleep 60 & sleep 60":     "timed out",
	} {
		silence := time.Minute
		if want == "timed out" {
			silence = 20 * time.Millisecond
		}
		reply, err := open(t, settings.Endpoint{Name: "command/" + line}, silence).Send(t.Context(), hello, ignore)
		if err == nil && reply.Text != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %q, %v", line, reply.Text, err)
		}
	}
}

func TestACommandStartsInAnEmptyFolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands are those of a Unix shell")
	}
	dir := t.TempDir() + "/it's here"
	if err := os.MkdirAll(dir+"/bin", 0o700); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	for _, file := range []string{"m.sh", "my model", "bin/m", "echo", "ran"} {
		if err := os.WriteFile(file, []byte("#!/bin/sh\necho ran $(ls -A)\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for _, line := range []string{
		"./m.sh", "bin/m --fast", "./my model", `"./my model" -x`, `./my\ model -x`, "sh ./m.sh", "sh m.sh", "sh ran", "A=1 bin/m", "cat >/dev/null; ./m.sh|cat", "echo ran",
	} {
		if reply, err := open(t, settings.Endpoint{Name: "command/" + line}, time.Minute).Send(t.Context(), hello, ignore); err != nil || reply.Text != "ran\n" {
			t.Errorf("%s: got %q, %v", line, reply.Text, err)
		}
	}
}

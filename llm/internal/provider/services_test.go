package provider

import (
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"ripple/internal/data/settings"
	"ripple/internal/testkit/modeltest"
	"ripple/llm/internal/chat"
)

func TestOnlyOpenAIItselfSpeaksResponses(t *testing.T) {
	for address, want := range map[string]bool{"": true, "https://api.openai.com/v1/responses": true, "https://llm.example/v1": false} {
		_, got := open(t, settings.Endpoint{Name: "openai/x", BaseURL: address, APIKey: "k"}, time.Minute).(responses)
		if got != want {
			t.Errorf("%q speaks Responses: %v", address, got)
		}
	}
}

func TestAModelThatDoesNotReasonKeepsItsTools(t *testing.T) {
	t.Run("openai itself", func(t *testing.T) {
		server := modeltest.New(t, modeltest.Always(modeltest.Reply{Status: 400, Text: "Encrypted content is not supported with this model."}, modeltest.Reply{Text: "ok"}))
		reply, err := open(t, server.Endpoint("openai"), time.Minute).Send(t.Context(), hello, ignore)
		if last := server.Requests()[1]; err != nil || len(reply.Notices) != 0 || last.Body.Get("include").Exists() || len(last.Tools) != 1 {
			t.Errorf("got %+v, %v after %s", reply, err, last.Body.Raw)
		}
	})
}

func TestErrorsWithDetails(t *testing.T) {
	const quota = `[{"error":{"code":429,"message":"You exceeded your current quota, please check your plan and billing details.","details":[` +
		`{"violations":[{"quotaId":"GenerateRequestsPER-FreeTier"}]},{"retryDelay":"12s"}]}}]`
	for _, c := range []struct {
		body, says string
		status     int
		kind       chat.Kind
		wait       time.Duration
	}{
		{strings.Replace(quota, "PER", "PerMinute", 1), "try again later", 429, chat.Busy, 12 * time.Second},
		{strings.Replace(quota, "PER", "PerDay", 1), "the quota is spent", 429, chat.Fatal, 12 * time.Second},
		{`[{"error":{"message":"Nope.","details":[{"reason":"API_KEY_INVALID"}]}}]`, "check the key in GEMINI_API_KEY", 400, chat.Fatal, 0},
		{`{"error":{"message":"Key limit exceeded"}}`, "the quota is spent", 403, chat.Fatal, 0},
		{`{"error":{"message":"Provider returned error","metadata":{"raw":"{\"error\":{\"message\":\"prompt is too long\"}}"}}}`, "too long", 400, chat.TooLong, 0},
	} {
		fault, _ := errors.AsType[*chat.Fault](Target{KeyVariable: "GEMINI_API_KEY"}.refusal(c.status, nil, []byte(c.body)))
		if fault.Kind != c.kind || fault.Wait != c.wait || !strings.Contains(fault.Error(), c.says) {
			t.Errorf("%s: got %+v", c.body, *fault)
		}
	}
}

func TestPromptsAreMarkedForCaching(t *testing.T) {
	noTools := chat.Request{System: hello.System, Messages: hello.Messages}
	for _, c := range []struct {
		provider, model string
		request         chat.Request
		marks           int
	}{
		{"anthropic", "x", hello, 2},
		{"anthropic", "x", noTools, 1},
		{"openrouter", "anthropic/x", hello, 1},
		{"openrouter", "google/x", hello, 0},
	} {
		server := modeltest.New(t, modeltest.Always(modeltest.Reply{Text: "ok"}))
		e := server.Endpoint(c.provider)
		e.Name = c.provider + "/" + c.model
		_, err := open(t, e, time.Minute).Send(t.Context(), c.request, ignore)
		if sent := server.Requests()[0].Body.Raw; err != nil || strings.Count(sent, `"cache_control":{"type":"ephemeral"}`) != c.marks {
			t.Errorf("%s: got %v after %s", e.Name, err, sent)
		}
	}
}

func TestOllamaLeavesRoomToThink(t *testing.T) {
	for _, c := range []struct {
		capability string
		set, want  int
	}{{"tools", 0, 4096}, {"thinking", 0, 16384}, {"thinking", 30000, 30000}} {
		server := modeltest.New(t, modeltest.Always(modeltest.Reply{Text: "ok"}))
		server.Capabilities = []string{c.capability}
		target, _ := Resolve(server.Endpoint("ollama"), "RIPPLE_")
		_, err := target.Chat(Limits{Silence: time.Minute, Prompt: 4000, Reply: c.set}).Send(t.Context(), hello, ignore)
		options := server.Requests()[0].Body.Get("options")
		if err != nil || int(options.Get("num_predict").Int()) != c.want || int(options.Get("num_ctx").Int()) < c.want+4000 {
			t.Errorf("%v: got %v after %s", c, err, options.Raw)
		}
	}
}

func TestAnAgentsFailures(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands are those of a Unix shell")
	}
	for line, want := range map[string][2]chat.Kind{
		"echo 'Invalid API key · Please run /login'; exit 1": {chat.Fatal, chat.Fatal},
		"echo 'unknown flag --fast'; exit 1":                 {chat.Dropped, chat.Fatal},
		"echo \"process $$ was overloaded\"; exit 1":         {chat.Dropped, chat.Dropped},
	} {
		model := open(t, settings.Endpoint{Name: "command/" + line}, time.Minute)
		for _, kind := range want {
			if _, err := model.Send(t.Context(), hello, ignore); chat.KindOf(err) != kind || !strings.Contains(err.Error(), "(exit status 1): ") {
				t.Errorf("%s: got kind %d: %v", line, chat.KindOf(err), err)
			}
		}
	}
}

func TestProgressOnStderrIsNoSilence(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands are those of a Unix shell")
	}
	line := "command/i=0; while [ $i -lt 30 ]; do echo working >&2; sleep 0.1; i=$((i+1)); done; echo ok"
	if reply, err := open(t, settings.Endpoint{Name: line}, 2*time.Second).Send(t.Context(), hello, ignore); err != nil || reply.Text != "ok\n" {
		t.Errorf("got %q, %v", reply.Text, err)
	}
}

package provider

import (
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
	"time"

	"ripple/internal/data/settings"
)

func TestAReplyThatNeverEndsMeetsADeadline(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for ; r.Context().Err() == nil; time.Sleep(5 * time.Millisecond) {
			_, _ = io.WriteString(w, ": keep-alive\n\n")
			w.(http.Flusher).Flush()
		}
	}))
	t.Cleanup(server.Close)
	endpoints := map[string]settings.Endpoint{
		"openai": {Name: "openai/m", BaseURL: server.URL}, "anthropic": {Name: "anthropic/m", BaseURL: server.URL},
	}
	if runtime.GOOS != "windows" {
		endpoints["command"] = settings.Endpoint{Name: "command/while echo .; do sleep 0.02; done"}
	}
	for name, e := range endpoints {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// A busy machine may stall the server, which then counts as silent; either way the request ends.
			if _, err := open(t, e, 200*time.Millisecond).Send(t.Context(), hello, ignore); err == nil || !strings.Contains(err.Error(), "timed out") {
				t.Errorf("got %v", err)
			} else {
				t.Log(err)
			}
		})
	}
}

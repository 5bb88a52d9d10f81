package explorer

import (
	"strings"
	"testing"

	"ripple/internal/app/config"
	"ripple/internal/testkit/modeltest"
)

func TestReviewWithNoModelOffersASetUp(t *testing.T) {
	server := modeltest.New(t, modeltest.Always(modeltest.Review("Fine.", 1)))
	t.Setenv("OLLAMA_HOST", server.URL)
	t.Setenv("GEMINI_API_KEY", "unused")
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	u := explore(t, shop(t), 80, 24).press("r").sees("on this machine", "needs OPENAI_API_KEY", "code goes to generativelanguage")
	u.press("esc").seesNo("on this machine").press("r", "enter").sees("Choose a model of ollama", "test")
	u.press("enter").sees("r now reviews with ollama/test")
	if saved, err := config.Load("", nil); err != nil || saved.Model.Name != "ollama/test" || len(server.Requests()) != 0 {
		t.Fatalf("saved %+v after %d requests: %v", saved, len(server.Requests()), err)
	}
	u.press("r").until(func() bool { return strings.Contains(u.text(), "0 findings") })
}

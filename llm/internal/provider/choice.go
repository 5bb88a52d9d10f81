package provider

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"time"

	"ripple/internal/data/settings"
)

// Choice is a provider or an agent that the user could name.
type Choice struct {
	// Title is the provider's name or the agent's program.
	Title string
	// Command is the whole model for an agent, and "" for a provider, which needs a model's name too.
	Command string
	// Host is where code would go, or "" for an agent or for a server on this machine.
	Host string
	// Lacks names the variable that must be set first, if any.
	Lacks string
}

// agents lists the lines that make the common coding agents answer a prompt on their input, with as few powers as each allows.
var agents = []string{
	`claude -p --tools "" --strict-mcp-config --no-session-persistence`,
	`codex exec --skip-git-repo-check --ephemeral --sandbox read-only -`,
	`gemini --skip-trust -p "Answer as the text above asks."`,
}

// Choices lists the providers, and the agents that are installed. It sends nothing and starts nothing.
func Choices(current settings.Endpoint) (choices []Choice) {
	for _, p := range profiles {
		e := current
		e.Rename(p.name + "/any")
		t, err := Resolve(e, "RIPPLE_")
		choice := Choice{Title: p.name}
		if u, _ := url.Parse(t.Address); !isLocal(u.Hostname()) { // setAddress built it
			choice.Host = u.Host
		}
		if t.Address == "" {
			choice.Lacks = p.addressVariable
		} else if err != nil {
			choice.Lacks = p.keyVariables[0]
		}
		choices = append(choices, choice)
	}
	for _, line := range agents {
		program, _, _ := strings.Cut(line, " ")
		if _, err := exec.LookPath(program); err == nil {
			choices = append(choices, Choice{Title: program, Command: "command/" + line})
		}
	}
	return choices
}

// Models returns names to offer for the target's provider: those that an Ollama server has, and otherwise an example.
func (t Target) Models(ctx context.Context) (names []string, err error) {
	if t.Provider != "ollama" {
		return strings.Fields(t.profile.examples), nil
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, t.Address+"/api/tags", nil)
	if err != nil {
		return nil, err
	}
	body, err := (&ollama{wire: t.wire(Limits{Silence: 5 * time.Second})}).send(request)
	if err != nil {
		return nil, err
	}
	defer body.Close() //nolint:errcheck // only read
	var listed struct{ Models []struct{ Name string } }
	if err := json.NewDecoder(body).Decode(&listed); err != nil {
		return nil, t.broken(ctx, err)
	}
	for _, model := range listed.Models {
		names = append(names, model.Name)
	}
	return names, nil
}

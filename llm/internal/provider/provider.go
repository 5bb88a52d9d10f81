// Package provider speaks to models: OpenAI and its likes, Azure, Anthropic, Ollama and a program of the user's.
//
// Invariant: a request goes only to the address that the user chose, with only the key meant for it,
// and no error holds that key.
package provider

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"ripple/internal/data/settings"
	"ripple/internal/data/text"
	"ripple/llm/internal/chat"
)

// Limits bounds a provider's requests.
type Limits struct {
	// Silence is how long a server may send nothing.
	Silence time.Duration
	// Prompt is the most tokens that an exchange will send.
	Prompt int
}

// Target is a model with the user's settings and its provider's defaults resolved.
type Target struct {
	// Provider and Model are the two halves of the name.
	Provider, Model string
	// Address is where requests go, or "" for a program.
	Address string
	// Key is the secret that goes with them, and KeyVariable where the user would set it.
	Key, KeyVariable string

	// keyIsElsewhere is true when there is a key, but for another address.
	keyIsElsewhere bool
	apiVersion     string
	// prefix starts the names of the variables that configure this target.
	prefix string
}

// usual holds each provider's own address and the variables that its other clients read.
func usual(provider string) (address, addressVariable, keyVariable string) {
	switch provider {
	case "openai":
		return "https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY"
	case "azure":
		return "", "AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_API_KEY"
	case "anthropic":
		return "https://api.anthropic.com", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"
	default:
		return "http://127.0.0.1:11434", "OLLAMA_HOST", "OLLAMA_API_KEY"
	}
}

// Resolve checks an endpoint and fills in its defaults. prefix is "RIPPLE_" or "RIPPLE_EMBEDDING_".
func Resolve(e settings.Endpoint, prefix string) (Target, error) {
	name, model, _ := strings.Cut(e.Name, "/")
	t := Target{Provider: strings.ToLower(name), Model: strings.TrimSpace(model), apiVersion: e.APIVersion, prefix: prefix}
	if err := t.checkName(e.Name); err != nil || t.Provider == "command" {
		return t, err
	}
	own, addressVariable, _ := usual(t.Provider)
	address := cmp.Or(e.BaseURL, getenv(addressVariable), own)
	if address == "" {
		return t, fmt.Errorf("%s has no address; set %sBASE_URL or %s", e.Name, prefix, addressVariable)
	}
	if err := t.setAddress(address); err != nil {
		return t, err
	}
	t.chooseKey(e)
	if t.Key == "" && (t.Provider == "azure" || t.Address == own && t.Provider != "ollama") {
		return t, fmt.Errorf("%s needs a key; %s", e.Name, t.keyRemedy("set"))
	}
	if strings.ContainsFunc(t.Key, func(r rune) bool { return r < ' ' || r > '~' }) {
		return t, fmt.Errorf("the key holds a character that no key has; copy it again into %s", t.KeyVariable)
	}
	return t, nil
}

func (t Target) checkName(typed string) error {
	providers := []string{"openai", "anthropic", "azure", "ollama", "command"}
	near := text.Nearest(t.Provider, providers)
	switch {
	case t.Model == "":
		return fmt.Errorf("the model %q is not PROVIDER/NAME; the providers are %s, and openai/ serves any compatible server", typed, strings.Join(providers, ", "))
	case near == "":
		return fmt.Errorf("no provider named %q; use one of %s, or openai/%s with %sBASE_URL for a compatible server", t.Provider, strings.Join(providers, ", "), typed, t.prefix)
	case near != t.Provider:
		return fmt.Errorf("no provider named %q; did you mean %q?", t.Provider, near+"/"+t.Model)
	}
	return nil
}

// setAddress accepts an address as people paste it: without a scheme, or with a request's path on its end.
func (t *Target) setAddress(address string) error {
	bare := !strings.Contains(address, "://")
	if bare {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return fmt.Errorf("the model's address is no http(s) URL; correct %sBASE_URL", t.prefix)
	}
	if u.User != nil {
		return fmt.Errorf("the model's address holds a password; put it in %sAPI_KEY instead", t.prefix)
	}
	if bare && (t.Provider == "ollama" || isLocal(u.Hostname())) {
		u.Scheme = "http"
	}
	if bare && t.Provider == "ollama" {
		u.Host = net.JoinHostPort(cmp.Or(u.Hostname(), "127.0.0.1"), cmp.Or(u.Port(), "11434"))
	}
	t.apiVersion = cmp.Or(t.apiVersion, u.Query().Get("api-version"))
	path := strings.TrimRight(u.Path, "/")
	switch t.Provider {
	case "openai":
		path = strings.TrimSuffix(path, "/chat/completions")
	case "azure":
		path, _, _ = strings.Cut(path, "/openai")
	default:
		path = strings.TrimSuffix(strings.TrimSuffix(path, "/v1"), "/api")
	}
	t.Address = (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: path}).String()
	return nil
}

func isLocal(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// Chat returns the target's chat model.
func (t Target) Chat(limits Limits) chat.Model {
	switch t.Provider {
	case "command":
		return command{line: t.Model, silence: limits.Silence}
	case "anthropic":
		return newAnthropic(t.wire(limits))
	case "ollama":
		return newOllama(t.wire(limits), limits)
	default:
		return newOpenAI(t.wire(limits))
	}
}

// Embedder returns the target's embedding model.
func (t Target) Embedder(limits Limits) (chat.Embedder, error) {
	if embedder, ok := t.Chat(limits).(chat.Embedder); ok {
		return embedder, nil
	}
	return nil, errors.New(t.Provider + " serves no embeddings; name an openai/, azure/ or ollama/ model in " + t.prefix + "MODEL")
}

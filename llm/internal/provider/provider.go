// Package provider speaks to models: OpenAI and compatible servers, Anthropic, Ollama and a program of the user's.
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
	// Reply is the most tokens of a reply, thinking included, or 0 for the provider's default.
	Reply int
}

// Target is a model with the user's settings and its provider's defaults resolved.
type Target struct {
	// Provider and Model are the two halves of the name.
	Provider, Model string
	// Address is where requests go, or "" for a program.
	Address string
	// Key is the secret that goes with them, and KeyVariable where the user would set it.
	Key, KeyVariable string

	profile profile
	// keyIsElsewhere is true when there is a key, but for another address.
	keyIsElsewhere bool
	apiVersion     string
	// prefix starts the names of the variables that configure this target.
	prefix string
}

// isProvidersOwn reports whether the address is the provider's own, and no proxy's or other server's.
func (t Target) isProvidersOwn() bool { return t.Address == t.profile.address }

// Resolve checks an endpoint and fills in its defaults. prefix is "RIPPLE_" or "RIPPLE_EMBEDDING_".
func Resolve(e settings.Endpoint, prefix string) (Target, error) {
	name, model, _ := strings.Cut(e.Name, "/")
	t := Target{Provider: strings.ToLower(name), Model: strings.TrimSpace(model), apiVersion: e.APIVersion, prefix: prefix}
	if err := t.checkName(e.Name); err != nil || t.Provider == "command" {
		return t, err
	}
	t.profile = profileOf(t.Provider)
	addressVariable := t.profile.addressVariable
	address := cmp.Or(e.BaseURL, getenv(addressVariable), t.profile.address)
	if address == "" {
		return t, fmt.Errorf("%s has no address; set %sBASE_URL or %s", e.Name, prefix, addressVariable)
	}
	if err := t.setAddress(address); err != nil {
		return t, err
	}
	t.chooseKey(e)
	isHosted := t.isProvidersOwn() && t.Provider != "ollama"
	if t.Key == "" && (isHosted || t.Provider == "azure") {
		return t, fmt.Errorf("%s needs a key; %s", e.Name, t.keyRemedy("set"))
	}
	if strings.ContainsFunc(t.Key, func(r rune) bool { return r < ' ' || r > '~' }) {
		return t, fmt.Errorf("the key contains an invalid character; copy it again into %s", t.KeyVariable)
	}
	return t, nil
}

func (t Target) checkName(typed string) error {
	providers := names()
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
		return fmt.Errorf("the model's address is not an http(s) URL; correct %sBASE_URL", t.prefix)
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
	path := t.profile.basePath(strings.TrimRight(u.Path, "/"))
	t.Address = (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: path}).String()
	return nil
}

func isLocal(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// Chat returns the target's chat model.
func (t Target) Chat(limits Limits) chat.Model {
	if t.Provider == "command" {
		return &command{line: t.Model, silence: limits.Silence}
	}
	return t.profile.connect(t.wire(limits), limits)
}

// HeadStart is how long a review's first request runs alone, so that a bad key or login is tried only once.
func (t Target) HeadStart() time.Duration {
	if t.Provider == "command" { // an agent takes seconds to start
		return 5 * time.Second
	}
	return 300 * time.Millisecond
}

// Embedder returns the target's embedding model.
func (t Target) Embedder(limits Limits) (chat.Embedder, error) {
	if embedder, ok := t.Chat(limits).(chat.Embedder); ok {
		return embedder, nil
	}
	return nil, errors.New(t.Provider + " serves no embeddings; name an openai/, gemini/, openrouter/, azure/ or ollama/ model in " + t.prefix + "MODEL")
}

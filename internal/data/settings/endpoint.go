package settings

import (
	"cmp"
	"strings"
)

// Endpoint names a model and says how to reach it.
type Endpoint struct {
	// Name is PROVIDER/NAME.
	Name            string
	BaseURL, APIKey string
	// APIVersion selects Azure's older, dated API.
	APIVersion string

	// KeyIsTied is true once the key belongs to an address, and must go to no other. KeyURL is that address,
	// or "" for the provider's usual one. A key that was set with no model and no address is not tied.
	KeyIsTied bool
	KeyURL    string
}

func (e *Endpoint) provider() string {
	provider, _, _ := strings.Cut(e.Name, "/")
	return strings.ToLower(provider)
}

// Rename sets the model's name. An address and key that were given for another provider do not carry over.
func (e *Endpoint) Rename(name string) {
	before := e.provider()
	if e.Name = name; before != "" && before != e.provider() {
		*e = Endpoint{Name: name}
	}
}

// SetKey sets a key that belongs to no address yet.
func (e *Endpoint) SetKey(key string) { e.APIKey, e.KeyIsTied, e.KeyURL = key, false, "" }

// TieKey ties a new key to the address in force. With no key, it does so for the one in the provider's usual variable.
func (e *Endpoint) TieKey(address string) {
	isTaken := e.KeyIsTied && e.APIKey != ""
	if !isTaken && (e.Name != "" || address != "") {
		e.KeyIsTied, e.KeyURL = true, address
	}
}

// TieKeys ends one source of settings, so that a later one cannot take its keys elsewhere.
func (r *Review) TieKeys() {
	r.Model.TieKey(r.Model.BaseURL)
	r.Embedding.TieKey(r.EmbeddingEndpoint().BaseURL)
}

// EmbeddingEndpoint returns the embedding model, with the chat model's address and key where it has the same
// provider and none of its own.
func (r *Review) EmbeddingEndpoint() Endpoint {
	e, chat := r.Embedding, r.Model
	// With no chat model, a key alone does not say whose it is.
	onlyAddress := chat.Name == "" && chat.BaseURL != ""
	sharesEndpoint := e.provider() == chat.provider() || onlyAddress
	if e.Name == "" || !sharesEndpoint {
		return e
	}
	if e.BaseURL == "" {
		e.BaseURL, e.APIVersion = chat.BaseURL, cmp.Or(e.APIVersion, chat.APIVersion)
	}
	if e.APIKey == "" && chat.APIKey != "" {
		chat.TieKey(chat.BaseURL)
		e.APIKey, e.KeyIsTied, e.KeyURL = chat.APIKey, true, chat.KeyURL
	}
	return e
}

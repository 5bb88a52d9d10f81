package provider

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"strings"

	"ripple/internal/data/settings"
)

func getenv(name string) string { return strings.TrimSpace(os.Getenv(name)) }

// chooseKey takes the first key that was set for the target's address: ripple's own, then the provider's usual one.
func (t *Target) chooseKey(e settings.Endpoint) {
	p := t.profile
	t.KeyVariable = t.prefix + "API_KEY or " + p.keyVariables[0]
	switch {
	case e.APIKey != "" && (!e.KeyIsTied || t.isAt(cmp.Or(e.KeyURL, getenv(p.addressVariable), p.address))):
		t.Key = e.APIKey
	case p.usualKey() != "" && t.takesUsualKey(e):
		t.Key = p.usualKey()
	case e.APIKey != "" || p.usualKey() != "":
		t.keyIsElsewhere = true
	}
}

// takesUsualKey reports whether a variable such as OPENAI_API_KEY is meant for the target's address.
// It lies in many shells, and must not reach another company's server that --base-url names.
func (t Target) takesUsualKey(e settings.Endpoint) bool {
	if address := getenv(t.profile.addressVariable); address != "" {
		return t.isAt(address)
	}
	isOllamaCloud := t.Provider == "ollama" && t.Address == ollamaCloud
	if t.isProvidersOwn() || isOllamaCloud {
		return true
	}
	// Azure has no address of its own, and a server on this machine is the user's own proxy.
	u, _ := url.Parse(t.Address) // setAddress built it
	return (t.profile.address == "" || isLocal(u.Hostname())) && t.isAt(e.KeyURL)
}

// isAt reports whether an address, as the user typed it, is the target's. No address at all matches any.
func (t Target) isAt(address string) bool {
	other := t
	return address == "" || other.setAddress(address) == nil && strings.EqualFold(other.Address, t.Address)
}

// keyRemedy says what to do about a key that is missing or refused.
func (t Target) keyRemedy(verb string) string {
	if t.keyIsElsewhere {
		return fmt.Sprintf("your key was set for another address and is not sent to this one: set %[1]sBASE_URL and %[1]sAPI_KEY together", t.prefix)
	}
	return verb + " " + t.KeyVariable
}

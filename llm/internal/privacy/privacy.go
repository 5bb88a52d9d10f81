// Package privacy is the one policy on what may leave for a model, an embedding server, an agent or a saved case.
//
// Invariant: it fails closed. If a never_send list cannot be read or understood, every file is withheld and
// [Policy.Err] says why.
package privacy

import (
	"slices"
	"strings"
	"sync"

	"ripple/internal/data/change"
	"ripple/internal/data/settings"
	"ripple/llm/internal/secret"
)

// Reason says why a file is withheld, in words that follow "FILE is not sent: ". It is "" for a file that may be sent.
type Reason string

// The reasons.
const (
	HoldsSecrets  Reason = "it may hold secrets"
	Listed        Reason = "never_send lists it"
	Encrypted     Reason = "git stores it encrypted"
	UntrackedData Reason = "it is untracked and not source code"
	Undecided     Reason = "never_send could not be read"
)

// Policy decides for one change. It is safe for concurrent use, and reads nothing until it is asked.
type Policy struct {
	change *change.Change
	// names gives all the names of a changed file: two, if it was renamed.
	names map[string][]string
	lists func() (*lists, error)
	keys  []string
	// asked is an untracked file whose hunks the user has asked for.
	asked   string
	reasons *sync.Map // path → Reason
}

// New returns the policy for c. keys are the user's own secrets, which are redacted whatever they look like.
func New(c *change.Change, s *settings.Review, keys []string) *Policy {
	p := &Policy{change: c, names: map[string][]string{}, reasons: new(sync.Map)}
	for _, file := range c.Files {
		for _, name := range []string{file.Path, file.PathOn(change.Old)} {
			p.names[name] = append(p.names[name], file.Path, file.PathOn(change.Old))
		}
	}
	for _, key := range keys {
		if len(key) >= 12 { // shorter ones are the placeholders that local servers take, such as "ollama"
			p.keys = append(p.keys, key)
		}
	}
	p.lists = sync.OnceValues(func() (*lists, error) { return readLists(c, s) })
	return p
}

// Asking returns the policy for a job in which the user has named a file. That lifts [UntrackedData] for it, and no other reason.
func (p *Policy) Asking(path string) *Policy {
	asking := *p
	asking.asked = path
	return &asking
}

// Err says why nothing may be sent, or is nil.
func (p *Policy) Err() error {
	_, err := p.lists()
	return err
}

// Withholds says why a file may not be sent, under this name or the other one of a rename.
func (p *Policy) Withholds(path string) Reason {
	reason, known := p.reasons.Load(path)
	if !known {
		reason, _ = p.reasons.LoadOrStore(path, p.decide(path))
	}
	if reason == UntrackedData && path == p.asked {
		return ""
	}
	return reason.(Reason)
}

func (p *Policy) decide(path string) Reason {
	lists, err := p.lists()
	names, changed := p.names[path]
	names, origins := append(slices.Clip(names), path), p.change.Origins
	switch {
	case err != nil:
		return Undecided
	case slices.ContainsFunc(names, secret.IsSecretFile):
		return HoldsSecrets
	case slices.ContainsFunc(names, lists.settled), !changed && lists.proposed(path):
		return Listed
	case origins == nil:
		return ""
	case slices.ContainsFunc(names, origins.Encrypted):
		return Encrypted
	case origins.Untracked(path) && !p.isSource(path):
		return UntrackedData
	}
	return ""
}

// isSource judges an untracked file. In what is new since a round, the base holds an earlier draft of it, which must pass too.
func (p *Policy) isSource(path string) bool {
	_, drafted := p.change.Base.Lookup(path)
	return isSource(p.change.Head, path) && (p.change.Whole == nil || !drafted || isSource(p.change.Base, path))
}

// ListedTooLate reports whether a changed file is sent although the change's own never_send lists it.
func (p *Policy) ListedTooLate(path string) bool {
	lists, err := p.lists()
	return err == nil && lists.proposed(path) && p.Withholds(path) == ""
}

// Redact replaces the secrets in text. path is the text's file, or "" for prose.
func (p *Policy) Redact(path, text string) string { return secret.Redact(path, p.WithoutKeys(text)) }

// WithoutKeys removes the user's own keys from text.
func (p *Policy) WithoutKeys(text string) string {
	for _, key := range p.keys {
		text = strings.ReplaceAll(text, key, secret.Mark)
	}
	return text
}

package review

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ripple/internal/data/finding"
)

// minPrefix is the shortest start of an id that stands for it.
const minPrefix = 4

// Decided names a finding that a decision was saved for.
type Decided struct {
	ID, Title string
	// Base and Head are the commits that its review was last worked on, or "".
	Base, Head string
	key        string
}

// Key returns the key of the change that the finding is on.
func (d Decided) Key() string { return withoutNumber(d.key) }

// Decide sets findings of any review to Accepted, Rejected or Open. Each is named by its id or a
// unique start of it. If one cannot be found, none is changed.
func (s Store) Decide(state finding.State, ids ...string) ([]Decided, error) {
	docs, unreadable := s.loadAll()
	var decided []Decided
	byKey := map[string][]string{}
	for _, id := range ids {
		found, err := lookUp(docs, id, unreadable)
		if err != nil {
			return nil, err
		}
		decided = append(decided, found)
		byKey[found.key] = append(byKey[found.key], found.ID)
	}
	for key, ids := range byKey {
		if err := s.update(key, func(doc *document) error { return doc.decide(state, ids) }); err != nil {
			return nil, err
		}
	}
	return decided, nil
}

// WithSameCause adds to some ids those of the current checks that have the same rule and cause.
func (s Store) WithSameCause(ids []string) []string {
	docs, _ := s.loadAll()
	var all []string
	for _, id := range ids {
		found, err := lookUp(docs, id, nil)
		if err != nil { // deciding on it says why
			all = append(all, id)
			continue
		}
		doc := docs[slices.IndexFunc(docs, func(d *document) bool { return d.Key == found.key })]
		named := doc.find(found.ID)
		for i := range doc.Findings {
			other := &doc.Findings[i]
			if belongs := other == named || sameCause(named, other); belongs && !slices.Contains(all, other.ID) {
				all = append(all, other.ID)
			}
		}
	}
	return all
}

func sameCause(a, b *record) bool {
	if a.Source != finding.Graph || b.Withdrawn || len(a.Evidence) == 0 || len(b.Evidence) == 0 {
		return false
	}
	x, y := a.Evidence[0].Anchor, b.Evidence[0].Anchor
	return a.Rule == b.Rule && a.Severity == b.Severity && x.Path == y.Path && x.Side == y.Side && x.Line == y.Line
}

// loadAll reads every review, the last written first. One that cannot be read does not stand in the way of the others.
func (s Store) loadAll() (docs []*document, unreadable error) {
	entries, err := os.ReadDir(s.reviews())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot list the saved reviews: %w", err)
	}
	for _, entry := range entries {
		path := filepath.Join(s.reviews(), entry.Name())
		if filepath.Ext(path) != ".json" {
			continue
		}
		switch doc, err := readDocument(path); {
		case err != nil:
			unreadable = err
		case s.path(doc.Key) == path: // and not a copy that the user set aside
			docs = append(docs, doc)
		}
	}
	slices.SortStableFunc(docs, func(a, b *document) int { return b.written.Compare(a.written) })
	return docs, unreadable
}

func lookUp(docs []*document, id string, unreadable error) (Decided, error) {
	prefix := strings.ToLower(strings.TrimSpace(id))
	var found []Decided
	for _, doc := range docs {
		for _, r := range doc.Findings {
			if len(prefix) >= minPrefix && strings.HasPrefix(r.ID, prefix) {
				found = append(found, Decided{ID: r.ID, Title: r.text().Title, Base: doc.Base, Head: doc.Head, key: doc.Key})
			}
		}
	}
	// A remark that is made again, after the first has moved to another review, gets the same id.
	// The review that was written last is the one in use.
	found = slices.CompactFunc(found, func(a, b Decided) bool { return a.ID == b.ID })
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return Decided{}, fmt.Errorf("%q matches the ids of %d findings; type more of it", id, len(found))
	case unreadable != nil:
		return Decided{}, fmt.Errorf("cannot look for finding %q: %w", id, unreadable)
	}
	return Decided{}, noFinding(id)
}

func noFinding(id string) error {
	return fmt.Errorf("no finding has the id %q; `ripple findings` lists them", id)
}

func (d *document) decide(state finding.State, ids []string) error {
	switch state {
	case finding.Accepted, finding.Rejected:
	case finding.Open:
		state = ""
	default:
		return fmt.Errorf("a finding cannot be made %s; accept, reject or reopen it", state)
	}
	for _, id := range ids {
		r := d.find(id)
		if r == nil {
			return noFinding(id)
		}
		r.Decision = state
	}
	return nil
}

// Decide sets findings to Accepted, Rejected or Open, as one step that can be undone.
func (r *Review) Decide(state finding.State, ids ...string) error {
	before := map[string]finding.State{}
	return r.undoable("decision", func(doc *document) error {
		for _, id := range ids {
			if saved := doc.find(id); saved != nil {
				before[id] = saved.Decision
			}
		}
		return doc.decide(state, ids)
	}, func(doc *document) {
		for id, decision := range before {
			if saved := doc.find(id); saved != nil {
				saved.Decision = decision
			}
		}
	}, ids...)
}

// Edit replaces a finding's text with the user's own, which no later review overwrites. The text is read
// as [Review.Comment] reads it. Others that have the same cause get it too, so that they stay one entry.
func (r *Review) Edit(id string, text Text, others ...string) error {
	if err := checkComment(finding.Finding{Severity: text.Severity, Title: text.Title, Body: text.Body, Suggestion: text.Suggestion}); err != nil {
		return err
	}
	text = text.withFence().tidy()
	if text.Title == "" {
		return errEmpty
	}
	ids, before := append([]string{id}, others...), map[string]*Text{}
	return r.undoable("edit", func(doc *document) error {
		for _, id := range ids {
			saved := doc.find(id)
			if saved == nil {
				return noFinding(id)
			}
			before[id], saved.Edit = saved.Edit, new(text)
			text.Suggestion = "" // it fits the first one's lines alone
		}
		return nil
	}, func(doc *document) {
		for id, edit := range before {
			if saved := doc.find(id); saved != nil {
				saved.Edit = edit
			}
		}
	}, id)
}

// Delete removes one of the user's own comments, as a step that can be undone.
func (r *Review) Delete(id string) error {
	var before record
	return r.undoable("deletion", func(doc *document) error {
		switch saved := doc.find(id); {
		case saved == nil:
			return noFinding(id)
		case saved.Source != finding.User:
			return errors.New("only your own comments can be deleted; reject this finding, and it will not come back")
		default:
			before = *saved
		}
		doc.remove(id)
		return nil
	}, func(doc *document) { doc.restore(before) }, id)
}

func (d *document) remove(id string) {
	d.Findings = slices.DeleteFunc(d.Findings, func(saved record) bool { return saved.ID == id })
}

func (d *document) restore(r record) {
	d.remove(r.ID)
	d.Findings = append(d.Findings, r)
}

// Named returns the finding of this review that has an id, or a unique start of one.
func (r *Review) Named(id string) (finding.Finding, error) {
	doc := new(document)
	for _, f := range r.Findings() {
		doc.Findings = append(doc.Findings, record{ID: f.ID})
	}
	found, err := lookUp([]*document{doc}, id, nil)
	f, _ := r.Finding(found.ID)
	return f, err
}

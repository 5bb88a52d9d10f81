package review

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/data/finding"
)

// Replies holds the drafted answers to one request's threads. They have a file of their own, since the request
// may be posted to from its own review or from that of its branch.
type Replies struct {
	store Store
	key   string
	// history is nil where nothing can be undone.
	history *history
}

// Replies returns the drafts for a request of a project.
func (s Store) Replies(project string, number int) Replies {
	return Replies{store: s, key: fmt.Sprintf("replies/%d/%s", number, strings.ReplaceAll(project, numberMark, "%7e"))}
}

// UndoneBy returns the same drafts, whose edits the review's Undo takes back.
func (d Replies) UndoneBy(r *Review) Replies {
	d.history = r.history
	return d
}

// List returns the drafts, oldest first.
func (d Replies) List() ([]finding.Reply, error) {
	doc, err := d.store.load(d.key)
	if err != nil {
		return nil, err
	}
	return doc.Replies, nil
}

// Write saves a reply to a thread. It replaces the draft whose id is given, if any, and a draft with the same words.
func (d Replies) Write(thread, text, replaced string) error {
	switch text = strings.TrimSpace(valid(text)); {
	case text == "":
		return errors.New("the reply is empty; write some text")
	case len(text) > maxText:
		return fmt.Errorf("the reply has %d bytes; keep it under %d", len(text), maxText)
	}
	return d.edit("reply", func(drafts []finding.Reply) []finding.Reply {
		reply := finding.Reply{ID: newReplyID(), Thread: thread, Text: text}
		isSame := func(r finding.Reply) bool { return r.Thread == thread && r.Text == text }
		if slices.ContainsFunc(drafts, isSame) { // it keeps its id, since a post that failed may have sent it
			return slices.DeleteFunc(drafts, func(r finding.Reply) bool { return r.ID == replaced && !isSame(r) })
		}
		return append(slices.DeleteFunc(drafts, func(r finding.Reply) bool { return r.ID == replaced }), reply)
	})
}

// SetResolve saves, or takes back, the wish to resolve a thread.
func (d Replies) SetResolve(thread string, resolve bool) error {
	return d.edit("mark to resolve", func(drafts []finding.Reply) []finding.Reply {
		drafts = slices.DeleteFunc(drafts, func(r finding.Reply) bool { return r.Thread == thread && r.Resolve })
		if resolve {
			drafts = append(drafts, finding.Reply{ID: newReplyID(), Thread: thread, Resolve: true})
		}
		return drafts
	})
}

// Remove drops drafts by their ids.
func (d Replies) Remove(ids ...string) error {
	if len(ids) == 0 {
		return nil
	}
	return d.edit("deletion", func(drafts []finding.Reply) []finding.Reply {
		return slices.DeleteFunc(drafts, func(r finding.Reply) bool { return slices.Contains(ids, r.ID) })
	})
}

// newReplyID is random, since "Done" may rightly be said twice in one thread.
func newReplyID() string { return "reply-" + strings.ToLower(rand.Text()[:12]) }

// edit saves a change. Its inverse touches only the drafts that it added or removed.
func (d Replies) edit(what string, change func([]finding.Reply) []finding.Reply) error {
	var added, removed []finding.Reply
	err := d.store.update(d.key, func(doc *document) error {
		after := change(slices.Clone(doc.Replies))
		added, removed, doc.Replies = without(after, doc.Replies), without(doc.Replies, after), after
		return nil
	})
	if err != nil || d.history == nil {
		return err
	}
	d.history.push(Step{What: what, undo: func(*Review) error {
		return d.store.update(d.key, func(doc *document) error {
			doc.Replies = append(without(doc.Replies, slices.Concat(added, removed)), removed...)
			return nil
		})
	}})
	return nil
}

func without(all, some []finding.Reply) []finding.Reply {
	return slices.DeleteFunc(slices.Clone(all), func(r finding.Reply) bool { return slices.Contains(some, r) })
}

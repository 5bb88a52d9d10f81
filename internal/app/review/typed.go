package review

import (
	"cmp"
	"strings"

	"ripple/internal/app/review/suggestion"
	"ripple/internal/data/finding"
)

// Typed returns a finding as the user edits it: its words, then its suggestion in a fence.
func Typed(f finding.Finding) string {
	typed := f.Words()
	if code := TextOf(f).Suggestion; code != "" {
		typed += "\n\n" + suggestion.Fence(code)
	}
	return typed
}

// withFence makes a `suggestion` fence in the body the text's suggestion, unless it has one.
func (t Text) withFence() Text {
	if t.Suggestion == "" {
		t.Body, t.Suggestion = suggestion.Cut(strings.ReplaceAll(t.Body, "\r\n", "\n"))
	}
	if t.Suggestion != "" && strings.TrimSpace(t.Title+t.Body) == "" {
		t.Title = "Suggested change"
	}
	return t
}

// mentions lists those that the user typed: all in their own comment, and the ones that they added to another's.
func (r *record) mentions() []string {
	now, given := r.text(), r.Title+"\n"+r.Body
	switch {
	case r.Source == finding.User:
		given = ""
	case r.Edit == nil:
		return nil
	}
	return finding.Mentions(now.Title+"\n"+now.Body, given)
}

// suggestedByHand reports whether the user wrote or rewrote the suggestion.
func (r *record) suggestedByHand() bool {
	return r.Source == finding.User || cmp.Or(r.Edit, &r.Text).Suggestion != r.Suggestion
}

// Reworded returns the text with other words. It keeps its suggestion, unless they hold a fence with another.
func (t Text) Reworded(typed string) Text {
	next := Text{Severity: t.Severity, Body: typed}.withFence()
	next.Suggestion = cmp.Or(next.Suggestion, t.Suggestion)
	return next
}

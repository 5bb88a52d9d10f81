package card

import (
	"ripple/internal/app/forge"
	"ripple/internal/data/finding"
	"ripple/tui/internal/markdown"
	"ripple/tui/internal/ui"
)

// Thread is a conversation on the forge, with what the user has drafted for it.
type Thread struct {
	forge.Thread
	// Reply is the last unsent reply, or the zero value.
	Reply finding.Reply
	// ToResolve is true if the next post resolves the thread.
	ToResolve bool
}

// post is one comment of a thread.
type post struct {
	author string
	body   markdown.Text
	unsent bool
}

// ForThread makes the card of a thread. Drafts may hold those for other threads too.
func ForThread(thread forge.Thread, drafts []finding.Reply) *Card {
	t := &Thread{Thread: thread}
	c := &Card{ID: t.ID, Thread: t, tone: ui.Moved}
	for _, comment := range t.Comments {
		c.posts = append(c.posts, post{author: comment.Author, body: markdown.Parse(comment.Body)})
	}
	for _, draft := range drafts {
		switch {
		case draft.Thread != t.ID:
		case draft.Resolve:
			t.ToResolve = !t.Resolved
		default:
			t.Reply, c.posts = draft, append(c.posts, post{author: "you", body: markdown.Parse(draft.Text), unsent: true})
		}
	}
	c.title = ui.Line{ui.Moved.Bolder().Text("thread")}
	for _, state := range t.States() {
		c.title = c.title.Then(ui.Faint.Text(" · "), state)
	}
	if t.ToResolve {
		c.title = c.title.Then(ui.Muted.Text(" with your next post"))
	}
	if t.Resolved {
		c.tone, c.quiet = ui.Faint, t.Reply.ID == ""
	}
	if only := t.Comments; len(only) == 1 && len(only[0].Findings) == 1 && len(t.States()) == 0 {
		c.PostedFinding = only[0].Findings[0]
	}
	return c
}

// States lists what sets the thread apart from one that is simply open. The user's own drafts come last.
func (t *Thread) States() (states []ui.Span) {
	if t.Resolved {
		states = append(states, ui.Muted.Text("resolved"))
	}
	if t.Outdated {
		states = append(states, ui.Muted.Text("outdated"))
	}
	if t.Reply.ID != "" {
		states = append(states, ui.Warning.Text("unsent"))
	}
	if t.ToResolve {
		states = append(states, ui.Good.Text("resolve"))
	}
	return states
}

// Opening returns the start of a thread.
func (c *Card) Opening() string {
	if len(c.posts) == 0 || len(c.posts[0].body) == 0 {
		return ""
	}
	return c.posts[0].author + ": " + c.posts[0].body[:1].Render(maxWidth)[0].String()
}

func (p post) rows(width int) []ui.Line {
	heading := ui.Line{ui.Strong.Text(p.author)}
	if p.unsent {
		heading = heading.Then(ui.Muted.Text(", with your next post"))
	}
	return append([]ui.Line{heading}, p.body.Render(width)...)
}

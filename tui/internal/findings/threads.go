package findings

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ripple/internal/app"
	"ripple/internal/app/forge"
	"ripple/internal/app/review"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/impact"
	"ripple/tui/internal/card"
	"ripple/tui/internal/drafts"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/markdown"
	"ripple/tui/internal/pages"
	"ripple/tui/internal/screen"
	"ripple/tui/internal/shown"
)

// conversation is a request with its threads as cards. The zero value stands for a change that is no request.
type conversation struct {
	request *app.Request
	drafts  []finding.Reply
	// about holds the threads that are on no changed file, and cards holds all.
	about *pages.Request
	cards []*card.Card
}

// Request returns the description of the request on screen, or nil.
func (m *Model) Request() *pages.Request { return m.threads.about }

// Unsent counts the replies, and the marks to resolve, that wait for a post.
func (m *Model) Unsent() int { return len(m.threads.drafts) }

// FetchRequest asks the forge for the description and the threads of the request on screen, if it is one.
func (m *Model) FetchRequest() {
	session := m.change.Whole()
	if m.threadsOf != session.RequestArguments() { // those of another request must not be answered here
		m.threadsOf, m.threads = session.RequestArguments(), conversation{}
	}
	if m.threadsOf == "" {
		m.jobs.Cancel(jobs.Fetching)
		return
	}
	jobs.Run(m.jobs, jobs.Fetching, session.Request, func(request *app.Request, err error) {
		if _, ok := errors.AsType[forge.NoTokenError](err); !ok { // the change's notes say so already
			m.screen.Failed(err)
		}
		if request != nil {
			m.threads.request = request
			m.Refresh(nil)
		}
	})
}

// converse makes cards of a request's threads, with the drafts as they are saved.
func converse(request *app.Request, c *change.Change) (conversation, error) {
	if request == nil {
		return conversation{}, nil
	}
	saved, err := request.Replies.List()
	about := &pages.Request{Title: request.Title, Author: request.Author, Description: markdown.Parse(request.Description)}
	made := conversation{request: request, drafts: saved, about: about}
	for _, thread := range request.Threads {
		next := card.ForThread(thread, saved)
		if file := shown.ChangedFile(c, thread.File, thread.Side); file != nil {
			next.At = impact.Place{File: file.Path, Line: max(thread.Line, thread.EndLine), Side: thread.Side}
		} else {
			about.Threads = append(about.Threads, next)
		}
		made.cards = append(made.cards, next)
	}
	return made, err
}

// refreshThreads rebuilds the threads' cards, after all queued writes.
func (m *Model) refreshThreads() {
	request, c := m.threads.request, m.change.Whole().Change
	if request == nil {
		return
	}
	jobs.Queue(m.jobs, func(context.Context) (conversation, error) { return converse(request, c) }, func(made conversation, err error) {
		if m.screen.Failed(err); m.threads.request == request {
			m.threads = made
			m.screen.RefreshPage(screen.OverviewPage)
		}
	})
}

// draftsChanged reports whether another process has drafted or posted a reply.
func (c conversation) draftsChanged() bool {
	if c.request == nil {
		return false
	}
	now, err := c.request.Replies.List()
	return err == nil && !slices.Equal(now, c.drafts)
}

// onOtherBase reports whether a card is a thread on an old line, while the old side on screen is an earlier round.
func (m *Model) onOtherBase(c *card.Card) bool {
	return c.Thread != nil && m.change.Round() > 0 && c.At.Side == change.Old
}

// HasThreads reports whether the change on screen has any.
func (m *Model) HasThreads() bool { return len(m.threads.cards) > 0 }

// CurrentThread returns the thread that a page shows, else the one under the cursor or its line. It may be nil.
// A finding's card stands for the thread that it was posted as.
func (m *Model) CurrentThread() *card.Thread {
	near := m.trail.View().Cards()
	if m.screen.Page() != nil {
		near = nil
		if m.screen.OnPage(screen.CardPage) {
			near = []*card.Card{{ID: m.paged}}
		}
	} else if c := m.trail.View().Spot().Card; c != nil {
		near = []*card.Card{c}
	}
	for _, c := range near {
		if i := slices.IndexFunc(m.threads.cards, func(t *card.Card) bool { return t.ID == c.ID || t.PostedFinding == c.ID }); i >= 0 {
			return m.threads.cards[i].Thread
		}
	}
	return nil
}

// StepThread goes to the next thread on code that is not resolved.
func (m *Model) StepThread() {
	isOpen := func(c *card.Card) bool {
		return slices.ContainsFunc(m.threads.cards, func(t *card.Card) bool { return !t.Thread.Resolved && (t == c || t.PostedFinding == c.ID) })
	}
	if c := m.diff.NextCard(1, isOpen); c != nil {
		m.ToCard(c)
		return
	}
	m.screen.Say(fmt.Sprintf("No thread on this code is open. %s lists all threads.", m.screen.Key("finding.list")))
}

// Reply opens a box for an answer to the current thread, with the unsent one if there is one. Emptying that drops it.
func (m *Model) Reply() {
	t, replies := m.CurrentThread(), m.threads.request.Replies.UndoneBy(m.change.Review())
	d := &drafts.Draft{Title: "Reply to " + t.Comments[len(t.Comments)-1].Author, Verb: "save", Initial: t.Reply.Text}
	d.Submit = func(d *drafts.Draft, text string) {
		switch {
		case text != "":
			m.SaveDraft(d, func() error { return replies.Write(t.ID, text, t.Reply.ID) }, func() { m.sayDrafted("Saved.", "sends") })
		case t.Reply.ID != "":
			m.SaveDraft(d, func() error { return replies.Remove(t.Reply.ID) }, m.sayDeleted)
		default:
			m.screen.Say("Nothing was written, so nothing is saved.")
		}
	}
	m.drafts.Write("thread "+t.ID, d)
}

// ToggleResolve marks the current thread, so that the next post resolves it, or takes the mark back.
func (m *Model) ToggleResolve() {
	t, replies := m.CurrentThread(), m.threads.request.Replies.UndoneBy(m.change.Review())
	switch {
	case t.Resolved:
		m.screen.Say("This thread is resolved already.")
	case t.CannotResolve != "" && !t.ToResolve:
		m.screen.Say("Cannot resolve it: " + t.CannotResolve + ".")
	case t.ToResolve:
		m.save(func(*review.Review) error { return replies.SetResolve(t.ID, false) }, func() { m.screen.Say("The thread stays open.") })
	default:
		m.save(func(*review.Review) error { return replies.SetResolve(t.ID, true) }, func() { m.sayDrafted("Marked.", "resolves") })
	}
}

func (m *Model) sayDrafted(done, verb string) {
	m.screen.Say(fmt.Sprintf("%s Your next post (%s) %s it, and %s undoes this.", done, m.screen.Key("post"), verb, m.screen.Key("undo")))
}

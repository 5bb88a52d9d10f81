package findings

import (
	"context"
	"errors"
	"fmt"

	"ripple/internal/app"
	"ripple/internal/app/forge"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/tui/internal/card"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/markdown"
	"ripple/tui/internal/pages"
	"ripple/tui/internal/screen"
	"ripple/tui/internal/shown"
)

// Request returns the description of the request on screen, or nil.
func (m *Model) Request() *pages.Request { return m.request }

// FetchRequest asks the forge for the description and the threads of the request on screen, if it is one.
func (m *Model) FetchRequest() {
	session := m.change.Whole()
	m.jobs.Stream(jobs.Fetching, func(ctx context.Context, post jobs.Post) {
		request, err := session.Request(ctx)
		if _, ok := errors.AsType[forge.NoTokenError](err); ok {
			err = nil // the change's notes say so already
		}
		about, threads := describe(request, session.Change)
		post(func() {
			m.screen.Failed(err)
			m.request, m.threads = about, threads
			m.PlaceCards()
			m.screen.RefreshPage(screen.OverviewPage)
		})
	})
}

// describe makes cards of a request's threads. Those on no changed file go with its description.
func describe(request *app.Request, c *change.Change) (about *pages.Request, inline []*card.Card) {
	if request == nil {
		return nil, nil
	}
	about = &pages.Request{Title: request.Title, Author: request.Author, Description: markdown.Parse(request.Description)}
	for i, thread := range request.Threads {
		var posts []card.Post
		for _, comment := range thread.Comments {
			posts = append(posts, card.Post{Author: comment.Author, Body: comment.Body})
		}
		made := card.ForThread(fmt.Sprint("thread ", i), posts, thread.Resolved, thread.Outdated)
		if only := thread.Comments; len(only) == 1 && len(only[0].Findings) == 1 {
			made.PostedFinding = only[0].Findings[0]
		}
		if file := shown.ChangedFile(c, thread.File, thread.Side); file != nil {
			made.At = impact.Place{File: file.Path, Line: max(thread.Line, thread.EndLine), Side: thread.Side}
			inline = append(inline, made)
		} else {
			about.Threads = append(about.Threads, made)
		}
	}
	return about, inline
}

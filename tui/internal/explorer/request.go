package explorer

import (
	"context"
	"errors"
	"fmt"
	"time"

	"ripple/internal/app"
	"ripple/internal/app/export"
	"ripple/internal/app/forge"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/tui/internal/card"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/markdown"
	"ripple/tui/internal/pager"
	"ripple/tui/internal/pages"
	"ripple/tui/internal/picker"
	"ripple/tui/internal/ui"
)

// fetchRequest asks the forge for the description and the threads of the request on screen, if it is one.
func (m *Model) fetchRequest() {
	session := m.change.whole
	m.jobs.Stream(jobRequest, func(ctx context.Context, post jobs.Post) {
		request, err := session.Request(ctx)
		if _, ok := errors.AsType[forge.NoTokenError](err); ok {
			err = nil // the change's notes say so already
		}
		about, threads := describe(request, session.Change)
		post(func() {
			m.failed(err)
			m.remarks.request, m.remarks.threads = about, threads
			m.hangCards()
			m.refreshPage(pageOverview)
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
			made.Echoes = only[0].Findings[0]
		}
		if file := changedFile(c, thread.File, thread.Side); file != nil {
			made.At = impact.Place{File: file.Path, Line: max(thread.Line, thread.EndLine), Side: thread.Side}
			inline = append(inline, made)
		} else {
			about.Threads = append(about.Threads, made)
		}
	}
	return about, inline
}

// post asks for a verdict and a comment, shows what would be sent, and sends it only when told to.
func (m *Model) post() {
	if m.jobs.Running(jobPost) {
		m.say("The review is being posted.")
		return
	}
	var items []picker.Item
	for _, choice := range []struct {
		text    string
		verdict export.Verdict
	}{
		{"Comment", export.Comment}, {"Approve", export.Approve},
		{"Request changes", export.RequestChanges}, {"Leave as a draft", export.Draft},
	} {
		items = append(items, picker.Item{Text: choice.text, Choose: func() {
			m.write("post", &draft{title: "A comment on the whole review, or none", verb: "preview", submit: func(d *draft, comment string) {
				m.previewPost(d, forge.Submission{Verdict: choice.verdict, Comment: comment})
			}})
		}})
	}
	list := picker.New("Post the accepted findings", items, 0)
	list.Narrow = true
	m.dialog = list
}

func (m *Model) previewPost(d *draft, submission forge.Submission) {
	session, marks, escape := m.change.whole, m.remarks.review, m.keys.Key("escape")
	m.loadPage(pagePost, "Post this?", func(ctx context.Context) (page, error) {
		whole, err := marks.Follow(session.Change)
		if err != nil {
			return nil, err
		}
		plan, err := session.PlanPost(ctx, whole, submission)
		return func(width int) []pager.Row {
			rows := pager.Rows(ui.Paragraphs(ui.Plain, plan.Preview(), width)...)
			if plan.Empty() {
				return rows
			}
			send := pager.Row{Line: ui.Line{ui.Strong.Text(" Send what follows "), ui.Muted.Textf("(%s sends nothing)", escape)}, Open: func() { m.sendPost(d, plan) }}
			return append([]pager.Row{send, {}}, rows...)
		}, err
	})
}

func (m *Model) sendPost(d *draft, plan *app.Plan) {
	m.jobs.Stream(jobPost, func(ctx context.Context, post jobs.Post) {
		outcome, err := plan.Send(forge.OnWait(ctx, func(wait time.Duration) {
			post(func() { m.say(fmt.Sprintf("The forge asks to wait %s.", wait.Round(time.Second))) })
		}))
		d.delivered.Store(err == nil)
		post(func() {
			if !m.failed(err) {
				m.say(outcome)
				m.fetchRequest()
			}
		})
	})
}

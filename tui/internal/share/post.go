package share

import (
	"context"
	"fmt"
	"time"

	"ripple/internal/app"
	"ripple/internal/app/export"
	"ripple/internal/app/forge"
	"ripple/tui/internal/drafts"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/pager"
	"ripple/tui/internal/picker"
	"ripple/tui/internal/screen"
	"ripple/tui/internal/ui"
)

// Post asks for a verdict and a comment, shows what would be sent, and sends it only when told to.
func (m *Model) Post() {
	if m.jobs.Running(jobs.Posting) {
		m.screen.Say("The review is being posted.")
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
		items = append(items, picker.Item{Text: choice.text, Choose: intent.Verdict{Verdict: choice.verdict}})
	}
	list := picker.New("Post the accepted findings", items, 0)
	list.Narrow = true
	m.screen.OpenDialog(list)
}

// AskSummary asks for a comment on the whole review, and then previews the post.
func (m *Model) AskSummary(verdict export.Verdict) {
	m.summary = &drafts.Draft{Title: "A comment on the whole review, or none", Verb: "preview", Submit: func(_ *drafts.Draft, comment string) {
		m.previewPost(forge.Submission{Verdict: verdict, Comment: comment})
	}}
	m.drafts.Write("post", m.summary)
}

func (m *Model) previewPost(submission forge.Submission) {
	session, store, escape := m.change.Whole(), m.change.Review(), m.screen.Key("escape")
	m.screen.LoadPage(screen.PostPage, "Post this?", func(ctx context.Context) (pager.Content, error) {
		whole, err := store.Follow(session.Change)
		if err != nil {
			return nil, err
		}
		plan, err := session.PlanPost(ctx, whole, submission)
		return func(width int) []pager.Row {
			rows := pager.Rows(ui.Paragraphs(ui.Plain, plan.Preview(), width)...)
			if plan.Empty() {
				return rows
			}
			send := pager.Row{Line: ui.Line{ui.Strong.Text(" Send what follows "), ui.Muted.Textf("(%s sends nothing)", escape)}, Open: intent.Post{Plan: plan}}
			return append([]pager.Row{send, {}}, rows...)
		}, err
	})
}

// SendPost posts the review that was previewed.
func (m *Model) SendPost(plan *app.Plan) {
	d := m.summary
	m.jobs.Stream(jobs.Posting, func(ctx context.Context, post jobs.Post) {
		outcome, err := plan.Send(forge.OnWait(ctx, func(wait time.Duration) {
			post(func() { m.screen.Say(fmt.Sprintf("The forge asks to wait %s.", wait.Round(time.Second))) })
		}))
		d.SetSaved(err == nil)
		post(func() {
			if !m.screen.Failed(err) {
				m.screen.Say(outcome)
				m.findings.FetchRequest()
			}
		})
	})
}

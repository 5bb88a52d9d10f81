package share

import (
	"context"
	"fmt"
	"slices"
	"time"

	"ripple/internal/app"
	"ripple/internal/app/forge"
	"ripple/internal/data/finding"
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
	saved := app.SubmissionOf(m.change.Review())
	if m.screen.OnPage(screen.FinishPage) { // the summary and the verdict are on screen
		m.previewPost(saved)
		return
	}
	var items []picker.Item
	for _, choice := range []struct {
		text    string
		verdict finding.Verdict
	}{
		{"Comment", finding.Comment}, {"Approve", finding.Approve},
		{"Request changes", finding.RequestChanges}, {"Leave as a draft", finding.Draft},
	} {
		items = append(items, picker.Item{Text: choice.text, Choose: intent.Verdict{Verdict: choice.verdict}})
	}
	list := picker.New("Post the accepted findings and your replies", items, slices.Index(finding.Verdicts(), saved.Verdict))
	list.Narrow = true
	m.screen.OpenDialog(list)
}

// AskSummary asks for a comment on the whole review, saves it, and then previews the post.
func (m *Model) AskSummary(verdict finding.Verdict) {
	kept := verdict
	if verdict == finding.Draft { // that is a way to post, and says nothing of the change
		kept = app.SubmissionOf(m.change.Review()).Verdict
	}
	m.writeSummary(&drafts.Draft{Verb: "preview"}, kept, func(summary string) {
		m.previewPost(forge.Submission{Verdict: verdict, Comment: summary, Typed: true})
	})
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
	m.jobs.Stream(jobs.Posting, func(ctx context.Context, post jobs.Post) {
		outcome, err := plan.Send(forge.OnWait(ctx, func(wait time.Duration) {
			post(func() { m.screen.Say(fmt.Sprintf("The server asks ripple to wait %s.", wait.Round(time.Second))) })
		}))
		post(func() {
			if !m.screen.Failed(err) {
				m.screen.Say(outcome)
			} else {
				m.screen.ShowPage(pager.New(screen.PostPage, "Not everything was posted", func(width int) []pager.Row { // the footer would cut the remedy off
					return pager.Rows(ui.Paragraphs(ui.Warning, err.Error(), width)...)
				}))
			}
			m.findings.FetchRequest()
		})
	})
}

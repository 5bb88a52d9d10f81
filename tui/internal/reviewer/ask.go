package reviewer

import (
	"context"
	"fmt"

	"ripple/internal/app"
	"ripple/internal/data/finding"
	"ripple/llm"
	"ripple/tui/internal/drafts"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/pager"
	"ripple/tui/internal/pages"
	"ripple/tui/internal/screen"
)

// conversation is the questions asked about one hunk or finding.
type conversation struct {
	about   string
	job     llm.Job
	finding *finding.Finding
	pages.Conversation
}

// Ask puts a question about the finding or the hunk under the cursor, or follows up on the open conversation.
func (m *Model) Ask() {
	if !m.ready() {
		return
	}
	t := &conversation{job: m.hunkJob(), finding: m.findings.UnderCursor()}
	if t.about = placeOf(t.job); t.finding != nil {
		t.about = fmt.Sprintf("%q", t.finding.Title)
	}
	if before := m.conversation; before != nil {
		sameSubject := before.about == t.about && before.job.Hunk == t.job.Hunk
		if sameSubject || m.screen.OnPage(screen.ConversationPage) {
			t = before
		}
	}
	session := m.change.Session() // the one that the hunk belongs to, whatever is reloaded meanwhile
	m.drafts.Write("question "+t.about, &drafts.Draft{Title: "Ask about " + t.about, Verb: "ask", Submit: func(d *drafts.Draft, question string) {
		if question != "" {
			m.answer(session, t, d, question)
		}
	}})
}

func (m *Model) answer(session *app.Session, t *conversation, d *drafts.Draft, text string) {
	reviewer, job := session.Reviewer(m.settings), t.job
	question := llm.Question{Text: text, Finding: t.finding, Earlier: t.Begin(text)}
	m.conversation = t
	m.screen.ShowPage(pager.New(screen.ConversationPage, "About "+t.about, t.Page))
	update := func(change func()) {
		change()
		m.screen.RefreshPage(screen.ConversationPage)
	}
	m.screen.Page().Follow()
	m.jobs.Stream(jobs.Working, func(ctx context.Context, post jobs.Post) {
		job.OnEvent = func(event llm.Event) { post(func() { update(func() { t.Add(event) }) }) }
		answer, usage, err := reviewer.Ask(ctx, job, question)
		d.SetSaved(err == nil)
		post(func() { update(func() { t.End(answer, usage, err) }) })
	})
}

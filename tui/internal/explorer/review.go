package explorer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/app"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/text"
	"ripple/llm"
	"ripple/tui/internal/card"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/pager"
	"ripple/tui/internal/pages"
	"ripple/tui/internal/picker"
	"ripple/tui/internal/ui"
)

// reviewer is the state of the work with a model.
type reviewer struct {
	mode llm.Mode
	// log is the latest review, whether it is going on or over.
	log pages.Log
	// talk is the latest exchange of questions and answers.
	talk *talk
}

func (m *Model) mode() llm.Mode { return cmp.Or(m.reviewer.mode, llm.Mode(m.options.Settings.Context)) }

func (m *Model) hunkJob() llm.Job {
	spot := m.diff.Spot()
	return llm.Job{File: spot.File.File, Hunk: spot.File.Doc.Hunks[spot.Hunk].Source, Mode: m.mode()}
}

// placeOf names the first changed line of a job's hunk.
func placeOf(job llm.Job) string {
	kept := slices.IndexFunc(job.Hunk.Lines, func(line change.Line) bool { return line.Op != change.Keep })
	return ui.Place(job.File.Path, max(job.Hunk.NewStart+kept, 1))
}

func (m *Model) reviewHunk() {
	job := m.hunkJob()
	m.startReview(job, placeOf(job))
}

// reviewAll asks first if the review is large.
func (m *Model) reviewAll() {
	reviewer, job := m.change.session.Reviewer(m.options.Settings), llm.Job{Mode: m.mode()}
	start := func() { m.startReview(job, "the whole change") }
	if m.failed(reviewer.Ready()) {
		return
	}
	jobs.Queue(m.jobs, func(context.Context) (llm.Size, error) { return reviewer.Size(job) }, func(size llm.Size, err error) {
		switch {
		case m.failed(err):
		case !size.Large():
			start()
		case m.dialog == nil:
			m.dialog = picker.New("Review everything? "+size.String(), []picker.Item{
				{Text: "No, send nothing", Choose: func() {}}, {Text: "Yes, send it", Choose: start},
			}, 0)
		}
	})
}

func (m *Model) startReview(job llm.Job, subject string) {
	reviewer, marks := m.change.session.Reviewer(m.options.Settings), m.remarks.review
	if m.jobs.Running(jobReview) {
		m.say(fmt.Sprintf("A review is going on. %s cancels it.", m.keys.Key("escape")))
		return
	}
	if m.failed(reviewer.Ready()) {
		return
	}
	m.reviewer.log = pages.Log{Subject: subject, Model: m.options.Settings.Model.Name, Mode: job.Mode}
	m.jobs.Stream(jobReview, func(ctx context.Context, post jobs.Post) {
		job.OnEvent = func(event llm.Event) { post(func() { m.heard(event) }) }
		result, err := reviewer.Review(ctx, marks, job)
		post(func() {
			m.jobs.Cancel(jobReview)
			m.reviewer.log.End(result, err)
			m.refreshPage(pageLog)
			m.showRemarks(func() { m.reviewed(result, err) })
		})
	})
}

func (m *Model) heard(event llm.Event) {
	m.reviewer.log.Add(event)
	if event.Kind == llm.Found {
		m.showRemarks(nil)
	}
	if event.Kind != llm.Text {
		m.refreshPage(pageLog)
	}
}

// reviewed goes to a review's first finding, and says how it went.
func (m *Model) reviewed(result llm.Result, err error) {
	count := map[finding.State]int{}
	var first *card.Card
	for _, f := range result.Findings {
		count[f.State]++
		standing := f.State == finding.Open || f.State == finding.Accepted
		if standing && (first == nil || f.State == finding.Open && !isOpen(first)) {
			first = m.cardByID(f.ID)
		}
	}
	if first != nil && m.dialog == nil { // never while the user is typing about the place where they are
		m.leave()
		m.trail.view = m.diff
		m.toCard(first)
	}
	if m.failed(err) {
		return
	}
	if result.Total == 0 && len(result.Skipped) > 0 {
		m.say(fmt.Sprintf("Nothing was sent. %s: %s", result.Skipped[0].File, result.Skipped[0].Why))
		return
	}
	parts := []string{text.Count(count[finding.Open]+count[finding.Accepted], "finding")}
	if host := m.reviewer.log.Remote; host != "" {
		parts = append(parts, "remote model at "+host)
	}
	if n := count[finding.Dismissed]; n > 0 {
		parts = append(parts, fmt.Sprintf("%d dismissed (%s shows why)", n, m.keys.Key("finding.dismissed")))
	}
	parts = append(parts, fmt.Sprintf("risk %d/10", result.Score), pages.Tokens(result.Usage), m.keys.Key("review.log")+" for more", strings.Join(strings.Fields(result.Summary), " "))
	m.notice = chrome.Notice{Text: strings.TrimSuffix(strings.Join(parts, " · "), " · "), Brief: true}
}

// cancelReview stops a review, and reports whether there was one.
func (m *Model) cancelReview() bool {
	if !m.jobs.Cancel(jobReview) {
		return false
	}
	m.reviewer.log.End(llm.Result{}, context.Canceled)
	m.showRemarks(nil)
	m.say("The review was cancelled. Any findings already won are kept.")
	return true
}

// reviewStrip shows the latest steps of a review that is going on.
func (m *Model) reviewStrip() []ui.Line {
	if !m.jobs.Running(jobReview) || m.options.Height < 8 {
		return nil
	}
	cancel := ui.Hints(m.keys.Key("escape"), "cancels")
	return m.reviewer.log.Strip(chrome.Spinner(m.spinner.frame), cancel, m.options.Width, min(m.options.Height/10, 4))
}

func (m *Model) showLog() {
	m.page = pager.New(pageLog, "Review", func(width int) []pager.Row {
		if m.reviewer.log.Subject == "" {
			return pages.Prose(fmt.Sprintf("No review has run yet. %s reviews this hunk, and %s everything.", m.keys.Key("review.hunk"), m.keys.Key("review.all")), width)
		}
		return m.reviewer.log.Page(width)
	})
}

func (m *Model) cycleMode() {
	modes := llm.Modes()
	m.reviewer.mode = modes[(slices.Index(modes, m.mode())+1)%len(modes)]
	if m.onPageNamed(pagePrompt) && aHunk(m) == "" {
		m.showPrompt()
		return
	}
	m.say(fmt.Sprintf("Context: %s. %s shows what would be sent.", m.mode(), m.keys.Key("review.prompt")))
}

func (m *Model) showPrompt() {
	reviewer, job := m.change.session.Reviewer(m.options.Settings), m.hunkJob()
	title := fmt.Sprintf("What is sent for %s · context: %s", placeOf(job), job.Mode)
	m.loadPage(pagePrompt, title, func(ctx context.Context) (page, error) {
		var warnings []string
		job.OnEvent = func(event llm.Event) { warnings = append(warnings, event.Text) } // no other kind comes while nothing is sent
		prompts, err := reviewer.Prompts(ctx, job)
		return func(width int) (rows []pager.Row) {
			for _, warning := range warnings {
				rows = append(rows, pager.Rows(ui.Paragraphs(ui.Warning, warning, width)...)...)
			}
			return append(rows, pages.Prompts(prompts, width)...)
		}, err
	})
}

// talk is the questions asked about one hunk or finding.
type talk struct {
	about   string
	job     llm.Job
	finding *finding.Finding
	pages.Talk
}

// ask puts a question about the finding or the hunk under the cursor, or follows up on the open talk.
func (m *Model) ask() {
	if m.failed(m.change.session.Reviewer(m.options.Settings).Ready()) {
		return
	}
	t := &talk{job: m.hunkJob(), finding: m.finding()}
	if t.about = placeOf(t.job); t.finding != nil {
		t.about = fmt.Sprintf("%q", t.finding.Title)
	}
	if before := m.reviewer.talk; before != nil && (m.onPageNamed(pageTalk) || before.about == t.about && before.job.Hunk == t.job.Hunk) {
		t = before
	}
	session := m.change.session // the one that the hunk belongs to, whatever is reloaded meanwhile
	m.write("question "+t.about, &draft{title: "Ask about " + t.about, verb: "ask", submit: func(d *draft, question string) {
		if question != "" {
			m.answer(session, t, d, question)
		}
	}})
}

func (m *Model) answer(session *app.Session, t *talk, d *draft, text string) {
	reviewer, job := session.Reviewer(m.options.Settings), t.job
	question := llm.Question{Text: text, Finding: t.finding, Earlier: t.Begin(text)}
	m.reviewer.talk, m.page = t, pager.New(pageTalk, "About "+t.about, t.Page)
	update := func(change func()) {
		change()
		m.refreshPage(pageTalk)
	}
	m.page.Follow()
	m.jobs.Stream(jobPage, func(ctx context.Context, post jobs.Post) {
		job.OnEvent = func(event llm.Event) { post(func() { update(func() { t.Add(event) }) }) }
		answer, usage, err := reviewer.Ask(ctx, job, question)
		d.delivered.Store(err == nil)
		post(func() { update(func() { t.End(answer, usage, err) }) })
	})
}

// Package reviewer owns the work with a model: the context mode, the running review and the latest conversation.
//
// Invariant: one review runs at a time, and what it found before it was cancelled is kept.
package reviewer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/app/config"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/text"
	"ripple/llm"
	"ripple/tui/internal/card"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/diffpane"
	"ripple/tui/internal/drafts"
	"ripple/tui/internal/findings"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/pages"
	"ripple/tui/internal/picker"
	"ripple/tui/internal/screen"
	"ripple/tui/internal/shown"
	"ripple/tui/internal/trail"
	"ripple/tui/internal/ui"
)

// Model is the state of the work with a model.
type Model struct {
	settings *config.Config
	screen   *screen.Model
	jobs     *jobs.Runner
	change   *shown.Model
	trail    *trail.Model
	findings *findings.Model
	drafts   *drafts.Model
	diff     *diffpane.Model

	// mode is "" until the user switches from the mode in the settings.
	mode llm.Mode
	// log is the latest review, whether it is running or over.
	log          pages.Log
	conversation *conversation
}

// New returns a reviewer that has sent nothing.
func New(s *screen.Model, c *shown.Model, t *trail.Model, f *findings.Model, d *drafts.Model, diff *diffpane.Model, settings *config.Config) *Model {
	return &Model{settings: settings, screen: s, jobs: s.Jobs(), change: c, trail: t, findings: f, drafts: d, diff: diff}
}

func (m *Model) contextMode() llm.Mode { return cmp.Or(m.mode, llm.Mode(m.settings.Context)) }

func (m *Model) hunkJob() llm.Job {
	spot := m.diff.Spot()
	return llm.Job{File: spot.File.File, Hunk: spot.File.Doc.Hunks[spot.Hunk].Source, Mode: m.contextMode()}
}

// placeOf names the first changed line of a job's hunk.
func placeOf(job llm.Job) string {
	kept := slices.IndexFunc(job.Hunk.Lines, func(line change.Line) bool { return line.Op != change.Keep })
	return ui.Place(job.File.Path, max(job.Hunk.NewStart+kept, 1))
}

// ReviewHunk reviews the hunk under the cursor.
func (m *Model) ReviewHunk() {
	job := m.hunkJob()
	m.startReview(job, placeOf(job))
}

// ReviewAll reviews the whole change. It asks first if that is a lot to send.
func (m *Model) ReviewAll() {
	reviewer, job := m.change.Session().Reviewer(m.settings), llm.Job{Mode: m.contextMode()}
	if !m.ready() {
		return
	}
	jobs.Queue(m.jobs, func(ctx context.Context) (llm.Size, error) { return reviewer.Size(ctx, job) }, func(size llm.Size, err error) {
		switch {
		case m.screen.Failed(err):
		case !size.Large():
			m.StartAll(job.Mode)
		case m.screen.Dialog() == nil:
			m.screen.OpenDialog(picker.New("Review everything? "+size.String(), []picker.Item{
				{Text: "No, send nothing"}, {Text: "Yes, send it", Choose: intent.ReviewAll{Mode: job.Mode}},
			}, 0))
		}
	})
}

// StartAll reviews the whole change without asking.
func (m *Model) StartAll(mode llm.Mode) { m.startReview(llm.Job{Mode: mode}, "the whole change") }

func (m *Model) startReview(job llm.Job, subject string) {
	reviewer, store := m.change.Session().Reviewer(m.settings), m.change.Review()
	if m.jobs.Running(jobs.Reviewing) {
		m.screen.Say(fmt.Sprintf("A review is going on. %s cancels it.", m.screen.Key("escape")))
		return
	}
	if !m.ready() {
		return
	}
	m.log = pages.Log{Subject: subject, Model: m.settings.Model.Name, Mode: job.Mode}
	from := m.hunkInView()
	m.jobs.Stream(jobs.Reviewing, func(ctx context.Context, post jobs.Post) {
		job.OnEvent = func(event llm.Event) { post(func() { m.onEvent(event) }) }
		result, err := reviewer.Review(ctx, store, job)
		post(func() {
			m.jobs.Cancel(jobs.Reviewing)
			m.log.End(result, err)
			m.screen.RefreshPage(screen.LogPage)
			m.findings.Refresh(func() { m.showResult(result, err, m.hunkInView() == from) })
		})
	})
}

func (m *Model) onEvent(event llm.Event) {
	m.log.Add(event)
	if event.Kind == llm.Found {
		m.findings.Refresh(nil)
	}
	if event.Kind != llm.Text {
		m.screen.RefreshPage(screen.LogPage)
	}
}

// hunkInView names the hunk that the user is reading.
func (m *Model) hunkInView() string {
	if spot := m.trail.View().Spot(); spot.File != nil {
		return fmt.Sprint(spot.File.Path, " ", spot.Hunk)
	}
	return ""
}

// showResult says how a review went, and goes to its first finding if the user has stayed where it began.
// One who has read on would mark the wrong hunk as viewed with their next key.
func (m *Model) showResult(result llm.Result, err error, stayed bool) {
	count := map[finding.State]int{}
	for _, f := range result.Findings {
		count[f.State]++
	}
	first := cmp.Or(m.firstCard(result, finding.Open), m.firstCard(result, finding.Accepted))
	if first != nil && stayed && m.screen.Dialog() == nil { // never while the user is typing about the place where they are
		m.trail.Remember()
		m.trail.ShowDiff()
		m.findings.ToCard(first)
	}
	if m.screen.Failed(err) {
		return
	}
	if result.Total == 0 && len(result.Skipped) > 0 {
		m.screen.Say(fmt.Sprintf("Nothing was sent. %s: %s", result.Skipped[0].File, result.Skipped[0].Why))
		return
	}
	parts := []string{text.Count(count[finding.Open]+count[finding.Accepted], "finding")}
	if host := m.log.Remote; host != "" {
		parts = append(parts, "remote model at "+host)
	}
	parts = append(parts, m.log.Limits...)
	if n := count[finding.Dismissed]; n > 0 {
		parts = append(parts, fmt.Sprintf("%d dismissed (%s shows why)", n, m.screen.Key("finding.dismissed")))
	}
	parts = append(parts, fmt.Sprintf("risk %d/10", result.Score), pages.Tokens(result.Usage), m.screen.Key("review.log")+" for more", strings.Join(strings.Fields(result.Summary), " "))
	m.screen.Notify(chrome.Notice{Text: strings.TrimSuffix(strings.Join(parts, " · "), " · "), Brief: true})
}

// firstCard returns the card of a review's first finding in a state, or nil.
func (m *Model) firstCard(result llm.Result, state finding.State) *card.Card {
	for _, f := range result.Findings {
		if c := m.findings.CardByID(f.ID); c != nil && f.State == state {
			return c
		}
	}
	return nil
}

// CancelReview stops a review, and reports whether there was one.
func (m *Model) CancelReview() bool {
	if !m.jobs.Cancel(jobs.Reviewing) {
		return false
	}
	m.log.End(llm.Result{}, context.Canceled)
	m.findings.Refresh(nil)
	m.screen.Say("The review was cancelled. The findings so far are kept.")
	return true
}

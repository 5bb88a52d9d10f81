// Package shown owns the change on screen: its files, their filter and order, the commit being read, and reloading.
//
// Invariant: the session and the review always belong to the same change, and are replaced together.
// Each replacement is announced with [intent.Loaded].
package shown

import (
	"fmt"
	"slices"
	"strings"

	"ripple/internal/app"
	"ripple/internal/app/review"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/diffpane"
	"ripple/tui/internal/document"
	"ripple/tui/internal/filepane"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/screen"
	"ripple/tui/internal/ui"
)

// Options is how changes are shown.
type Options struct {
	// Watch reloads the change when its files change.
	Watch bool
	// Warnings are shown with the notes of each change that is opened.
	Warnings []string
	// Arguments is the target as it was typed.
	Arguments string
}

// Model is the change on screen.
type Model struct {
	options  Options
	screen   *screen.Model
	jobs     *jobs.Runner
	diff     *diffpane.Model
	filePane *filepane.Model

	session *app.Session
	review  *review.Review
	// files is sorted by path. The panes show them filtered, and in order.
	files  []*document.File
	byPath map[string]*document.File
	filter string
	order  order
	// report gives the reading order. It is nil until the checks have run.
	report *impact.Report

	whole   *app.Session
	commits []change.Commit
	commit  int
	// opening is the commit that is being loaded.
	opening int
	// moved is true if something was new since the last round when the change was opened.
	moved bool

	// marks counts the times that the user has set viewed marks.
	marks int
	// stale is true when files changed on disk after the running reload had begun.
	stale bool
}

// New returns a model that fills the two panes. It shows nothing until [Model.Start].
func New(s *screen.Model, diff *diffpane.Model, filePane *filepane.Model, options Options) *Model {
	return &Model{options: options, screen: s, jobs: s.Jobs(), diff: diff, filePane: filePane}
}

// Start shows the first change. It reads only the files up to the first hunk.
func (m *Model) Start(session *app.Session) { m.open(prepare(session, nil)) }

// Session returns the session of what is on screen, which may be one commit.
func (m *Model) Session() *app.Session { return m.session }

// Whole returns the session of the whole change, even while one commit, or only what is new, shows.
func (m *Model) Whole() *app.Session { return m.whole }

// Review returns the saved review of what is on screen.
func (m *Model) Review() *review.Review { return m.review }

// Commit returns the number of the commit on screen, counted from 1, or 0 for the whole change.
func (m *Model) Commit() int { return m.commit }

// Empty reports whether no file has changed.
func (m *Model) Empty() bool { return len(m.files) == 0 }

// File returns the changed file with that path, or nil.
func (m *Model) File(path string) *document.File { return m.byPath[path] }

// Filter returns the filter on the files' paths.
func (m *Model) Filter() string { return m.filter }

// Arguments returns what names this change on the command line.
func (m *Model) Arguments() string { return m.options.Arguments }

// open shows another change, from its first hunk.
func (m *Model) open(p prepared) {
	m.jobs.Cancel(jobs.Reloading)
	m.report = nil
	m.replace(p)
	m.screen.Send(intent.Loaded{})
	m.diff.ToStart()
	if m.commit == 0 {
		m.watchFiles()
	}
	notes := append(slices.Clone(p.session.Change.Notes), m.options.Warnings...)
	m.screen.Notify(chrome.Notice{Text: strings.Join(notes, " "), Style: ui.Muted, Brief: true})
	m.screen.Failed(p.saveErr)
	if p.session.Change.Provisional {
		m.Reload()
	}
	if m.session == m.whole {
		m.noteMoved()
	}
}

// replace puts a change in the panes, which keep their cursors, and starts to read its files.
func (m *Model) replace(p prepared) {
	m.session, m.files, m.byPath = p.session, p.files, make(map[string]*document.File, len(p.files))
	if m.commit == 0 {
		m.whole = p.session.Whole()
	}
	for _, f := range p.files {
		m.byPath[f.Path] = f
	}
	m.review = p.review
	m.updatePanes()
	m.readAll()
	m.markUncommitted()
	if m.commit == 0 && !p.session.Change.Live {
		m.listCommits()
	}
}

// Branch returns the name of the branch whose work is shown, or "" if it has none or the title names it already.
func (m *Model) Branch() string {
	c := m.whole.Change
	if branch, ok := strings.CutPrefix(c.Key, "branch/"); ok && !strings.HasPrefix(m.Title(), branch+" (") {
		return branch
	}
	return ""
}

// Title says what is compared with what.
func (m *Model) Title() string {
	if m.Round() > 0 {
		return fmt.Sprintf("new since round %d", m.Round())
	}
	if m.commit == 0 {
		return m.session.Change.Title
	}
	commit := m.commits[m.commit-1]
	if commit == uncommitted {
		return "uncommitted work vs the last commit"
	}
	commits := len(m.commits)
	if m.commits[commits-1] == uncommitted {
		commits--
	}
	return fmt.Sprintf("commit %d/%d · %.7s vs its parent · %s", m.commit, commits, commit.ID, commit.Subject)
}

// Subject returns the subject of the change's only commit, or "".
func (m *Model) Subject() string {
	if m.commit == 0 && len(m.commits) == 1 && !m.session.Change.Live {
		return m.commits[0].Subject
	}
	return ""
}

// Totals counts the files and their lines.
func (m *Model) Totals() chrome.Totals {
	t := chrome.Totals{Files: len(m.files)}
	for _, f := range m.files {
		if f.Loaded() {
			t.Read++
		}
		if f.Doc != nil {
			t.Added, t.Deleted = t.Added+f.Doc.Diff.Added, t.Deleted+f.Doc.Diff.Deleted
		}
		t.Uncovered += len(f.Uncovered)
		if f.AllViewed() {
			t.Viewed++
		}
	}
	return t
}

// SetReport gives the files their risk and coverage, and sorts them if their order depends on that.
func (m *Model) SetReport(report *impact.Report) {
	m.report = report
	for _, f := range report.Files {
		m.byPath[f.Path].Risk, m.byPath[f.Path].Uncovered = f.Risk, f.Uncovered
	}
	if m.order != byPath {
		m.updatePanes()
	}
}

// SetFindingCounts sets how many findings each file shows, by path.
func (m *Model) SetFindingCounts(counts map[string]int) {
	for _, f := range m.files {
		f.Findings = counts[f.Path]
	}
}

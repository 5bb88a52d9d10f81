// Package share takes the review out of the explorer: to the clipboard, the editor, a forge, or the shell on exit.
//
// Invariant: nothing is posted until the user has seen a preview and chosen to send it.
package share

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/text"
	"ripple/tui/internal/card"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/drafts"
	"ripple/tui/internal/findings"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/markdown"
	"ripple/tui/internal/screen"
	"ripple/tui/internal/shown"
	"ripple/tui/internal/terminal"
	"ripple/tui/internal/trail"
)

// Model is the ways out.
type Model struct {
	screen   *screen.Model
	jobs     *jobs.Runner
	change   *shown.Model
	trail    *trail.Model
	findings *findings.Model
	drafts   *drafts.Model
	// terminal takes the clipboard's text.
	terminal io.Writer

	// preview is the review as the finish screen shows it, and savedAs the file that it was last written to.
	preview markdown.Text
	savedAs string
}

// New returns a model that copies through a terminal.
func New(s *screen.Model, c *shown.Model, t *trail.Model, f *findings.Model, d *drafts.Model, out io.Writer) *Model {
	return &Model{screen: s, jobs: s.Jobs(), change: c, trail: t, findings: f, drafts: d, terminal: out}
}

// CopyAccepted copies the summary, the verdict and the accepted findings. It is queued behind the writes, so it includes a decision made just before.
func (m *Model) CopyAccepted() {
	session, store, out := m.change.Session(), m.change.Review(), m.terminal
	jobs.Queue(m.jobs, func(ctx context.Context) (copied string, _ error) {
		accepted := store.Accepted()
		if document := session.Document(session.Style(), store, accepted); document != "" {
			terminal.Copy(ctx, out, document)
			copied = "your review"
		}
		if len(accepted) > 0 {
			copied = text.Count(len(finding.ByCause(accepted)), "finding")
		}
		return copied, nil
	}, func(copied string, _ error) {
		if gone := store.OutdatedAccepted(); len(gone) > 0 {
			m.screen.Say(fmt.Sprintf("Copied %s. Left out, because the code is gone: %s. `%s` names them.", cmp.Or(copied, "nothing"), text.Count(len(gone), "finding"), m.exportCommand()))
		} else if copied == "" {
			m.screen.Say(fmt.Sprintf("Nothing is accepted yet. %s accepts a finding, and %s writes a comment.", m.screen.Key("finding.accept"), m.screen.Key("comment")))
		} else {
			m.screen.Say(fmt.Sprintf("Copied %s as Markdown. `%s` prints the same.", copied, m.exportCommand()))
		}
	})
}

// CopyHere copies the finding under the cursor, or else the selected lines.
func (m *Model) CopyHere() {
	view, session := m.trail.View(), m.change.Session()
	spot := view.Spot()
	side, first, last := view.Range()
	content, what := func() string { return spot.File.Path }, "the path"
	switch doc := spot.File.Doc; {
	case spot.Card != nil && spot.Card.Finding != nil && !view.Selecting():
		content, what = func() string { return session.Style().Markdown(*spot.Card.Finding) }, "the finding as Markdown"
	case first > 0:
		content, what = func() string { return strings.Join((*doc.Lines.On(side))[first-1:last], "\n") + "\n" }, text.Count(last-first+1, "line")
	}
	view.Select(false)
	m.Copy(what, content)
}

// Copy puts text on the clipboard, and then says what was copied.
func (m *Model) Copy(what string, content func() string) {
	out := m.terminal
	jobs.Queue(m.jobs, func(ctx context.Context) (string, error) {
		terminal.Copy(ctx, out, text.Block(content())) // it may be pasted into a terminal
		return what, nil
	}, func(what string, _ error) { m.screen.Say("Copied " + what + ".") })
}

// EditorClosed is the message that the editor has ended.
type EditorClosed struct{ Err error }

// editedPlace returns the line to edit: the impact pane's selection while that pane has the focus, the line that
// the finding under the cursor is about, or else the cursor's line or the one that took its place.
func (m *Model) editedPlace(selected *intent.Show) (file string, line int) {
	spot := m.trail.View().Spot()
	if m.trail.Focus() == chrome.Impact && selected != nil && selected.Side != change.Old {
		return selected.File, selected.Line
	}
	if c := spot.Card; c != nil && c.Finding != nil && c.Finding.Line > 0 && c.Finding.Side != change.Old {
		return c.Finding.File, c.Finding.Line
	}
	return spot.File.Path, m.trail.View().HeadLine()
}

// OpenEditor opens the working file in the user's editor. Selected is the impact pane's selection, or nil.
func (m *Model) OpenEditor(selected *intent.Show) tea.Cmd {
	file, line := m.editedPlace(selected)
	path := filepath.Join(m.change.Session().Repo.Root(), filepath.FromSlash(file))
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || !filepath.IsLocal(filepath.FromSlash(file)) {
		m.screen.Failed(errors.New(file + " is not in the working tree; check out this change to edit it"))
		return nil
	}
	command, err := terminal.Editor(path, line)
	if m.screen.Failed(err) {
		return nil
	}
	return tea.ExecProcess(command, func(err error) tea.Msg {
		if err != nil {
			err = fmt.Errorf("the editor failed: %w; check VISUAL and EDITOR", err)
		}
		return EditorClosed{err}
	})
}

// ExitMessage waits for the last writes, and says what was accepted and how to export it. Text that was typed
// and never saved comes first.
func (m *Model) ExitMessage() string {
	m.jobs.Flush()
	store := m.change.Review()
	if m.change.Session() != m.change.Whole() {
		store, _ = store.Follow(m.change.Whole().Change)
	}
	_, _ = store.Refresh()
	return m.drafts.Unsaved() + acceptedSummary(finding.ByCause(finding.WorstFirst(store.Findings())), m.exportCommand()) + m.unsentReplies()
}

func (m *Model) unsentReplies() string {
	if m.findings.Unsent() == 0 {
		return ""
	}
	return fmt.Sprintf("Answers to threads, saved but not sent: %d. `ripple post %s` sends them.\n", m.findings.Unsent(), text.Line(m.change.Whole().RequestArguments()))
}

func (m *Model) exportCommand() string {
	return strings.TrimSpace("ripple export " + m.change.Arguments())
}

func acceptedSummary(findings []finding.Finding, export string) string {
	var list strings.Builder
	count := map[finding.State]int{}
	for _, f := range findings {
		if count[f.State]++; f.State == finding.Accepted {
			fmt.Fprintf(&list, "  %s  %s\n", text.Line(card.Where(&f)), text.Line(f.Title))
		}
	}
	switch {
	case count[finding.Accepted] > 0:
		return fmt.Sprintf("Accepted %s (%d open, %d rejected):\n%s`%s` prints them as Markdown, ready to paste.\n",
			text.Count(count[finding.Accepted], "finding"), count[finding.Open], count[finding.Rejected], list.String(), text.Line(export))
	case len(findings) > 0:
		return fmt.Sprintf("No finding is accepted (%d open, %d rejected). Once some are, `%s` prints them.\n",
			count[finding.Open], count[finding.Rejected], text.Line(export))
	}
	return ""
}

package explorer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/text"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/terminal"
	"ripple/tui/internal/ui"
)

// copyAccepted waits its turn among the writes, so that it holds a decision made just before it.
func (m *Model) copyAccepted() {
	session, marks, out := m.change.session, m.remarks.review, m.options.Terminal
	jobs.Queue(m.jobs, func(ctx context.Context) (int, error) {
		accepted := marks.Accepted()
		if len(accepted) > 0 {
			terminal.Copy(ctx, out, session.Style().Markdown(accepted...))
		}
		return len(accepted), nil
	}, func(n int, _ error) {
		if gone := marks.Stranded(); len(gone) > 0 {
			m.say(fmt.Sprintf("Copied %s. Left out, as the code is gone: %s. `%s` names them.", text.Count(n, "finding"), text.Count(len(gone), "finding"), m.exportCommand()))
		} else if n == 0 {
			m.say(fmt.Sprintf("Nothing is accepted yet. %s accepts a finding, and %s writes a comment.", m.keys.Key("finding.accept"), m.keys.Key("comment")))
		} else {
			m.say(fmt.Sprintf("Copied %s as Markdown. `%s` prints the same.", text.Count(n, "finding"), m.exportCommand()))
		}
	})
}

// copyHere copies the finding under the cursor, or else the selected lines.
func (m *Model) copyHere() {
	view, session := m.trail.view, m.change.session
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
	m.copy(what, content)
}

func (m *Model) copy(what string, content func() string) {
	out := m.options.Terminal
	jobs.Queue(m.jobs, func(ctx context.Context) (string, error) {
		terminal.Copy(ctx, out, text.Block(content())) // it will be pasted into a terminal, as like as not
		return what, nil
	}, func(what string, _ error) { m.say("Copied " + what + ".") })
}

type editorClosed struct{ err error }

// edit opens the working file in the user's editor, at the cursor's line or the one that took its place.
func (m *Model) edit() {
	spot := m.trail.view.Spot()
	file, line := spot.File.Path, m.trail.view.HeadLine()
	if show := m.impact.Selected(); m.trail.preview != nil && show != nil && show.Side != change.Old {
		file, line = show.File, show.Line
	}
	path := filepath.Join(m.change.session.Repo.Root(), filepath.FromSlash(file))
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || !filepath.IsLocal(filepath.FromSlash(file)) {
		m.failed(errors.New(file + " is no file in the working tree; check out this change to edit it"))
		return
	}
	command, err := terminal.Editor(path, line)
	if m.failed(err) {
		return
	}
	m.send(tea.ExecProcess(command, func(err error) tea.Msg {
		if err != nil {
			err = fmt.Errorf("the editor failed: %w; check VISUAL and EDITOR", err)
		}
		return editorClosed{err}
	}))
}

// Farewell waits for the last writes, and says what was accepted and how to export it. Text that was typed
// and never saved comes first.
func (m *Model) Farewell() string {
	m.jobs.Flush()
	marks := m.remarks.review
	if m.change.commit > 0 {
		marks, _ = marks.Follow(m.change.whole.Change)
	}
	_, _ = marks.Refresh()
	return m.unsaved() + farewell(marks.Findings(), m.exportCommand())
}

func (m *Model) exportCommand() string {
	return strings.TrimSpace("ripple export " + m.options.Arguments)
}

func farewell(findings []finding.Finding, export string) string {
	var list strings.Builder
	count := map[finding.State]int{}
	for _, f := range findings {
		if count[f.State]++; f.State == finding.Accepted {
			fmt.Fprintf(&list, "  %s  %s\n", text.Line(ui.Place(f.File, f.Line)), text.Line(f.Title))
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

package share

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"ripple/internal/app"
	"ripple/internal/app/export"
	"ripple/internal/data/finding"
	"ripple/tui/internal/drafts"
	"ripple/tui/internal/input"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/markdown"
	"ripple/tui/internal/pager"
	"ripple/tui/internal/pages"
	"ripple/tui/internal/screen"
)

// Finish opens the screen that ends a review, or closes it.
func (m *Model) Finish() {
	if m.screen.OnPage(screen.FinishPage) {
		m.screen.ClosePage()
		return
	}
	m.screen.ShowPage(pager.New(screen.FinishPage, "Finish the review", func(width int) []pager.Row {
		page := pages.Finish{Open: m.findings.Open(), Preview: m.preview, Key: m.screen.Key, LeftOut: len(m.change.Review().OutdatedAccepted())}
		page.Unsent = m.findings.Unsent()
		page.Viewed, page.Hunks = m.change.Progress()
		page.Conclusion, page.Lapsed = m.change.Review().Conclusion()
		return page.Page(width)
	}))
	m.RefreshFinish()
}

// RefreshFinish brings the finish screen up to date with what is saved, if it is open.
func (m *Model) RefreshFinish() {
	if !m.screen.OnPage(screen.FinishPage) {
		return
	}
	session, store := m.change.Session(), m.change.Review()
	jobs.Queue(m.jobs, func(context.Context) (markdown.Text, error) {
		if document := session.Document(export.Style{}, store, store.Accepted()); document != "" { // with no links, whose addresses would fill it
			return markdown.Parse(document), nil
		}
		return nil, nil
	}, func(preview markdown.Text, _ error) {
		m.preview = preview
		m.screen.RefreshPage(screen.FinishPage)
	})
}

// WriteSummary opens the box for the user's comment on the whole review, and their verdict.
func (m *Model) WriteSummary() {
	now, _ := m.change.Review().Conclusion()
	verdict := input.Choice{Name: "verdict", Chosen: string(cmp.Or(now.Verdict, finding.Comment))}
	for _, option := range finding.Verdicts() {
		verdict.Options = append(verdict.Options, string(option))
	}
	m.writeSummary(&drafts.Draft{Verb: "save", Choice: verdict}, now.Verdict, func(string) {
		if !m.screen.OnPage(screen.FinishPage) {
			m.screen.Say(fmt.Sprintf("Saved. %s shows the whole review.", m.screen.Key("finish")))
		}
	})
}

// writeSummary saves the text of a box as the summary, with the verdict that is chosen in it, else the given one.
func (m *Model) writeSummary(d *drafts.Draft, verdict finding.Verdict, saved func(summary string)) {
	store := m.change.Review()
	now, _ := store.Conclusion()
	d.Title, d.Initial = "Your summary of the whole review, or none", now.Summary
	d.Submit = func(d *drafts.Draft, summary string) {
		verdict := cmp.Or(finding.Verdict(d.Choice.Chosen), verdict)
		m.findings.SaveDraft(d, func() error { return store.Conclude(verdict, summary) }, func() { saved(summary) })
	}
	m.drafts.Write("summary", d)
}

// StepVerdict goes on to the next verdict.
func (m *Model) StepVerdict() {
	store := m.change.Review()
	next := map[finding.Verdict]finding.Verdict{"": finding.Approve, finding.Comment: finding.Approve, finding.Approve: finding.RequestChanges}
	var verdict finding.Verdict
	jobs.Queue(m.jobs, func(context.Context) (struct{}, error) {
		now, _ := store.Conclusion()
		verdict = cmp.Or(next[now.Verdict], finding.Comment)
		return struct{}{}, store.Conclude(verdict, now.Summary)
	}, func(_ struct{}, err error) {
		if !m.screen.Failed(err) && !m.screen.OnPage(screen.FinishPage) {
			m.screen.Say(fmt.Sprintf("Verdict: %s.", verdict))
		}
		m.RefreshFinish()
	})
}

// ownFile is where the review is saved unless the user names a file. It is outside the working tree.
func ownFile(session *app.Session) string {
	return filepath.Join(session.Repo.CommonDir(), "ripple", "review.md")
}

// AskPath asks where to save the review as Markdown.
func (m *Model) AskPath() {
	m.screen.OpenDialog(input.NewPrompt(intent.PathField, "Save as (Enter for the git folder): ", "", ""))
}

// SaveAs writes the review to the path that was typed. It replaces no file but one that it wrote itself.
func (m *Model) SaveAs(in intent.Input) {
	if in.Event != intent.Entered {
		return
	}
	session, store := m.change.Session(), m.change.Review()
	path := cmp.Or(strings.TrimSpace(in.Text), ownFile(session))
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		path = filepath.Join(home, path[2:])
	}
	replace := path == m.savedAs || path == ownFile(session)
	jobs.Queue(m.jobs, func(context.Context) (struct{}, error) {
		return struct{}{}, writeFile(path, session.Document(session.Style(), store, store.Accepted()), replace)
	}, func(_ struct{}, err error) {
		if !m.screen.Failed(err) {
			m.savedAs = path
			m.screen.Say("Saved as " + path)
		}
	})
}

func writeFile(path, document string, replace bool) error {
	if document == "" {
		return errors.New("there is nothing to save yet; accept a finding, or write a summary")
	}
	mode := os.O_EXCL
	if replace {
		mode = os.O_TRUNC
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("that file exists, so give another name: %s", path)
	} else if err != nil {
		return fmt.Errorf("not saved: %w; give another path", err)
	}
	_, err = file.WriteString(document)
	return errors.Join(err, file.Close())
}

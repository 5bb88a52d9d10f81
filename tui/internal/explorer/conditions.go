package explorer

import (
	"cmp"
	"fmt"

	"ripple/internal/data/finding"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/screen"
)

// What actions need. Each says what to do when it is missing.

func aChange(m *Model) string {
	return unless(!m.change.Empty(), "Nothing has changed. %s compares with another base.", m, "base")
}

func nothing(*Model) string { return "" }

// aFile is a changed file on screen, or in the list of files when that has the focus.
func aFile(m *Model) string {
	if !m.trail.InChange() && m.trail.Focus() != chrome.Files {
		return outsideTheChange(m)
	}
	return someFiles(m)
}

func outsideTheChange(m *Model) string {
	return fmt.Sprintf("This code is not part of the change. %s goes back, and %s to the next hunk.", m.keys.Key("escape"), m.keys.Key("hunk.next"))
}

// inTheDiff adds to a need that the diff is in view, for the actions that alter how it looks.
func inTheDiff(need func(*Model) string) func(*Model) string {
	return func(m *Model) string {
		return cmp.Or(unless(!m.trail.Visiting(), "This is a whole file, not the diff. %s goes back.", m, "escape"), need(m))
	}
}

func someFiles(m *Model) string {
	if m.change.Empty() {
		return aChange(m)
	}
	return unless(m.diff.Spot().File != nil, "The filter hides every file. %s clears it.", m, "escape")
}

func someCode(m *Model) string {
	if m.trail.Visiting() {
		return ""
	}
	return aFile(m)
}

func aHunk(m *Model) string {
	if !m.trail.InChange() {
		return outsideTheChange(m)
	}
	return unless(m.diff.Spot().Hunk >= 0, "There is no hunk here. %s goes to the next.", m, "hunk.next")
}

func aLine(m *Model) string {
	return unless(m.trail.View().Spot().Line > 0, "The cursor is not on a line of code. %s goes to the next hunk.", m, "hunk.next")
}

func aRound(m *Model) string {
	return unless(len(m.change.Review().Rounds()) > 0, "You have not reviewed this yet. A comment, a decision or %s starts a round.", m, "viewed")
}

func aSearch(m *Model) string {
	return unless(m.lookup.Searched().Query() != "", "%s starts a search.", m, "search")
}

func aFinding(m *Model) string {
	if onPage(m) {
		return unless(m.findings.Current() != nil, "No finding is selected here. %s closes this page.", m, "escape")
	}
	if m.findings.Count(finding.Open) > 0 {
		return unless(m.findings.Current() != nil, "There is no finding here. %s goes to the next open one.", m, "finding.next")
	}
	return unless(m.findings.Current() != nil, "There is no finding here. %s reviews this hunk.", m, "review.hunk")
}

func aComment(m *Model) string {
	if f := m.findings.Current(); f != nil {
		return unless(f.Source == finding.User, "Only your own comments can be deleted. %s rejects this finding for good.", m, "finding.reject")
	}
	return unless(false, "There is no comment here. %s lists them all.", m, "finding.list")
}

func aSuggestion(m *Model) string {
	if f := m.findings.Current(); f != nil {
		return unless(f.Suggestion != "", cmp.Or(f.Dropped.Note(), "This finding suggests no code.")+" %s opens the editor here.", m, "editor")
	}
	return aFinding(m)
}

func aThread(m *Model) string {
	if !m.findings.HasThreads() {
		return unless(false, "This change has no threads. %s picks an open request.", m, "request.list")
	}
	return unless(m.findings.CurrentThread() != nil, "There is no thread here. %s goes to the next open one.", m, "thread.next")
}

func unless(ok bool, advice string, m *Model, action string) string {
	if ok {
		return ""
	}
	return fmt.Sprintf(advice, m.keys.Key(action))
}

// When the footer shows a hint.

func onPage(m *Model) bool { return m.screen.Page() != nil }

func offPage(m *Model) bool { return m.screen.Page() == nil }

func onPrompt(m *Model) bool { return m.screen.OnPage(screen.PromptPage) }

func canAsk(m *Model) bool { return m.screen.Page() == nil || m.screen.OnPage(screen.ConversationPage) }

func isUndecided(m *Model) bool {
	f := m.findings.Current()
	return f != nil && f.State == finding.Open
}

func isSelecting(m *Model) bool { return m.trail.View().Selecting() }

func canFinish(m *Model) bool {
	return offPage(m) && (m.findings.Count(finding.Accepted) > 0 || m.change.AllViewed())
}

func hasMoved(m *Model) bool { return offPage(m) && m.change.Moved() }

func hasThreads(m *Model) bool { return offPage(m) && m.findings.HasThreads() }

func onCommit(m *Model) bool { return m.change.Commit() > 0 }

func inDiff(m *Model) bool { return m.trail.Focus() == chrome.Code && !m.trail.Visiting() }

func isVisiting(m *Model) bool { return m.trail.Focus() == chrome.Code && m.trail.Visiting() }

func isAway(m *Model) bool { return onPage(m) || !inDiff(m) || m.trail.Away() || m.diff.Selecting() }

func canOpen(m *Model) bool {
	if m.screen.Page() != nil {
		return m.screen.Page().CanOpen()
	}
	if m.trail.Focus() != chrome.Code {
		return true
	}
	spot := m.diff.Spot()
	return inDiff(m) && spot.File != nil && spot.Line == 0 // a header, a gap or a collapsed hunk
}

func in(pane chrome.Pane) func(*Model) bool {
	return func(m *Model) bool { return m.screen.Page() == nil && m.trail.Focus() == pane }
}

func onBreak(m *Model) bool {
	c := m.trail.View().Spot().Card
	return c != nil && c.Finding != nil && c.Finding.Source == finding.Graph && c.Finding.Severity == finding.Critical
}

func hidden(pane chrome.Pane) func(*Model) bool {
	return func(m *Model) bool { return m.sizes.Hidden(pane) }
}

func has(state finding.State) func(*Model) bool {
	return func(m *Model) bool { return m.findings.Count(state) > 0 }
}

package explorer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"ripple/internal/data/finding"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/keymap"
	"ripple/tui/internal/ui"
)

type action = keymap.Action[*Model]

// actions is the one table behind dispatch, the footer, the help, the palette, remapping and docs/keys.md.
func actions() []keymap.Group[*Model] {
	keys := func(keys ...string) []string { return keys }
	return []keymap.Group[*Model]{
		{Title: "Move", Actions: []action{
			{Name: "line.next", Keys: keys("j", "down"), Help: "next line", Run: func(m *Model) { m.move(1) }, Hint: "down", Rank: 3, Hinted: onPage, Repeats: true},
			{Name: "line.previous", Keys: keys("k", "up"), Help: "previous line", Run: func(m *Model) { m.move(-1) }, Hint: "up", Rank: 3, Hinted: onPage, Repeats: true},
			{Name: "left", Keys: keys("h", "left"), Help: "scroll left, or close a branch", Run: func(m *Model) { m.sideways(-1) }, Repeats: true},
			{Name: "right", Keys: keys("l", "right"), Help: "scroll right, or expand a branch", Run: func(m *Model) { m.sideways(1) }, Hint: "expand", Rank: 2, Hinted: in(chrome.Impact), Repeats: true},
			{Name: "half.down", Keys: keys("ctrl+d"), Help: "half a page down", Run: func(m *Model) { m.turnPage(1) }, Repeats: true},
			{Name: "half.up", Keys: keys("ctrl+u"), Help: "half a page up", Run: func(m *Model) { m.turnPage(-1) }, Repeats: true},
			{Name: "page.down", Keys: keys("ctrl+f", "pgdown"), Help: "a page down", Run: func(m *Model) { m.turnPage(2) }, Repeats: true},
			{Name: "page.up", Keys: keys("ctrl+b", "pgup"), Help: "a page up", Run: func(m *Model) { m.turnPage(-2) }, Repeats: true},
			{Name: "scroll.down", Keys: keys("ctrl+e"), Help: "scroll a line down", Run: func(m *Model) { m.scroll(1) }, Repeats: true},
			{Name: "scroll.up", Keys: keys("ctrl+y"), Help: "scroll a line up", Run: func(m *Model) { m.scroll(-1) }, Repeats: true},
			{Name: "top", Keys: keys("g g", "home"), Help: "go to the top", Run: func(m *Model) { m.move(-ui.Far) }},
			{Name: "bottom", Keys: keys("G", "end"), Help: "go to the bottom", Run: func(m *Model) { m.move(ui.Far) }},
			{Name: "hunk.next", Keys: keys("]"), Help: "next hunk", Needs: aFile, Run: func(m *Model) { m.stepDiff(m.diff.StepHunk, 1, "hunk") }, Hint: "hunk", Rank: 4, Hinted: inDiff, Repeats: true},
			{Name: "hunk.previous", Keys: keys("["), Help: "previous hunk", Needs: aFile, Run: func(m *Model) { m.stepDiff(m.diff.StepHunk, -1, "hunk") }, Repeats: true},
			{Name: "file.next", Keys: keys("}"), Help: "next file", Needs: aFile, Run: func(m *Model) { m.stepDiff(m.diff.StepFile, 1, "file") }, Hint: "file", Rank: 8, Hinted: inDiff, Repeats: true},
			{Name: "file.previous", Keys: keys("{"), Help: "previous file", Needs: aFile, Run: func(m *Model) { m.stepDiff(m.diff.StepFile, -1, "file") }, Repeats: true},
			{Name: "pane.next", Keys: keys("tab"), Help: "next pane", Run: func(m *Model) { m.cycleFocus(1) }, Hint: "pane", Rank: 5},
			{Name: "pane.previous", Keys: keys("shift+tab"), Help: "previous pane", Run: func(m *Model) { m.cycleFocus(-1) }},
			{Name: "open", Keys: keys("enter"), Help: "open what is under the cursor", Run: (*Model).openSelected, Hint: "open", Rank: 1, Hinted: canOpen},
			{Name: "escape", Keys: keys("esc"), Help: "go back, or cancel", Run: (*Model).escape, Hint: "back", Rank: 2, Hinted: isAway},
		}},
		{Title: "Read", Actions: []action{
			{Name: "search", Keys: keys("/"), Help: "search; in the file list, filter", Run: (*Model).search, Hint: "search", Rank: 9},
			{Name: "match.next", Keys: keys("n"), Help: "next match", Needs: aSearch, Run: func(m *Model) { m.stepMatch(1) }, Hint: "next match", Rank: 3},
			{Name: "match.previous", Keys: keys("N"), Help: "previous match", Needs: aSearch, Run: func(m *Model) { m.stepMatch(-1) }},
			{Name: "split", Keys: keys("s"), Help: "side by side, or unified", Run: (*Model).toggleSplit, Hint: "split", Rank: 10, Hinted: inDiff},
			{Name: "wrap", Keys: keys("w"), Help: "wrap long lines", Run: (*Model).toggleWrap},
			{Name: "whitespace", Keys: keys("W"), Help: "hide changes of whitespace", Run: (*Model).toggleSpace},
			{Name: "context.more", Keys: keys("+", "="), Help: "show more context", Needs: aHunk, Run: func(m *Model) { m.diff.Widen() }, Hint: "context", Rank: 10, Hinted: inDiff, Repeats: true},
			{Name: "context.less", Keys: keys("-"), Help: "back to the usual context", Needs: aHunk, Run: func(m *Model) { m.diff.Narrow() }},
			{Name: "context.definition", Keys: keys("f"), Help: "show the whole function", Needs: aHunk, Run: (*Model).widenToDefinition},
			{Name: "context.file", Keys: keys("F"), Help: "show the whole file", Needs: aHunk, Run: func(m *Model) { m.diff.ToggleWhole() }},
			{Name: "fold", Keys: keys("z"), Help: "fold or unfold the file", Needs: aFile, Run: func(m *Model) { m.diff.ToggleFold() }},
			{Name: "zoom", Keys: keys("Z"), Help: "give this pane the whole screen", Run: func(m *Model) { m.zoom = !m.zoom }},
			{Name: "files.filter", Keys: keys("&"), Help: "filter the files by path", Needs: aChange, Run: (*Model).askFilter},
			{Name: "files.order", Keys: keys("O"), Help: "order files by path, risk or reading", Needs: aFile, Run: (*Model).cycleOrder, Hint: "order", Rank: 3, Hinted: in(chrome.Files)},
			{Name: "commit.next", Keys: keys(">"), Help: "next commit", Run: func(m *Model) { m.stepCommit(1) }, Hint: "next commit", Rank: 4, Hinted: onCommit},
			{Name: "commit.previous", Keys: keys("<"), Help: "previous commit", Run: func(m *Model) { m.stepCommit(-1) }},
			{Name: "commit.list", Keys: keys("C"), Help: "pick a commit", Run: (*Model).pickCommit},
			{Name: "base", Keys: keys("B"), Help: "pick another base", Run: (*Model).pickBase},
		}},
		{Title: "Explore", Actions: []action{
			{Name: "definition", Keys: keys("d", "g d"), Help: "definition of a name on this line", Needs: aLine, Run: (*Model).goToDefinition, Hint: "definition", Rank: 7, Hinted: in(chrome.Code)},
			{Name: "references", Keys: keys("D", "g r"), Help: "references of a name on this line", Needs: aLine, Run: (*Model).listReferences, Hint: "references", Rank: 7, Hinted: isVisiting},
			{Name: "back", Keys: keys("ctrl+o", "backspace"), Help: "back to the last place", Run: (*Model).back, Repeats: true},
			{Name: "forward", Keys: keys("ctrl+n"), Help: "forward again", Run: (*Model).forward, Repeats: true},
			{Name: "blame", Keys: keys("b"), Help: "blame the replaced lines", Needs: aHunk, Run: (*Model).showHistory},
			{Name: "find", Keys: keys("p", "ctrl+p"), Help: "find a file, symbol or action", Run: (*Model).find, Hint: "find", Rank: 9},
			{Name: "grep", Keys: keys("g /"), Help: "search the whole repository", Run: (*Model).askGrep},
			{Name: "overview", Keys: keys("o"), Help: "overview of the whole change", Run: (*Model).showOverview, Hint: "overview", Rank: 7, Hinted: offPage},
		}},
		{Title: "Ask a model", Actions: []action{
			{Name: "review.hunk", Keys: keys("r"), Help: "review this hunk", Needs: aHunk, Run: (*Model).reviewHunk, Hint: "review", Rank: 4, Hinted: inDiff},
			{Name: "review.all", Keys: keys("R"), Help: "review everything", Needs: aChange, Run: (*Model).reviewAll},
			{Name: "ask", Keys: keys("i"), Help: "ask about this hunk or finding", Needs: aHunk, Run: (*Model).ask, Hint: "ask", Rank: 11, Hinted: canAsk},
			{Name: "review.mode", Keys: keys("m"), Help: "switch the context mode", Run: (*Model).cycleMode, Hint: "mode", Rank: 4, Hinted: onPrompt},
			{Name: "review.prompt", Keys: keys("M"), Help: "show exactly what is sent", Needs: aHunk, Run: (*Model).showPrompt},
			{Name: "review.log", Keys: keys("S"), Help: "summary, tool calls and tokens", Run: (*Model).showLog},
		}},
		{Title: "Decide", Actions: []action{
			{Name: "finding.accept", Keys: keys("a"), Help: "accept this finding", Needs: aFinding, Run: func(m *Model) { m.decide(finding.Accepted) }, Hint: "accept"},
			{Name: "finding.reject", Keys: keys("x"), Help: "reject this finding", Needs: aFinding, Run: func(m *Model) { m.decide(finding.Rejected) }, Hint: "reject"},
			{Name: "finding.edit", Keys: keys("E"), Help: "edit this finding", Needs: aFinding, Run: (*Model).editFinding, Hint: "edit", Rank: 11},
			{Name: "finding.apply", Keys: keys("A"), Help: "apply its suggestion to the file", Needs: aSuggestion, Run: (*Model).applySuggestion, Hint: "apply", Rank: 11},
			{Name: "undo", Keys: keys("u"), Help: "undo", Run: (*Model).undo},
			{Name: "finding.next", Keys: keys("."), Help: "next open finding", Run: func(m *Model) { m.stepFinding(1) }, Hint: "next finding", Rank: 3, Hinted: has(finding.Open)},
			{Name: "finding.previous", Keys: keys(","), Help: "previous open finding", Run: func(m *Model) { m.stepFinding(-1) }},
			{Name: "finding.list", Keys: keys("L"), Help: "list and filter all findings", Run: (*Model).listFindings},
			{Name: "finding.dismissed", Keys: keys("X"), Help: "show dismissed findings", Run: (*Model).toggleDismissed},
			{Name: "comment", Keys: keys("c"), Help: "comment on this line, range or file", Needs: someCode, Run: (*Model).comment, Hint: "comment", Rank: 6},
			{Name: "select", Keys: keys("v", "V"), Help: "select a range of lines", Needs: someCode, Run: func(m *Model) { m.trail.view.Select(!m.trail.view.Selecting()) }},
			{Name: "viewed", Keys: keys("space"), Help: "mark this hunk or file as viewed", Needs: aFile, Run: (*Model).toggleViewed, Hint: "viewed", Rank: 6, Hinted: func(m *Model) bool { return !isVisiting(m) }},
		}},
		{Title: "Share and leave", Actions: []action{
			{Name: "copy.accepted", Keys: keys("y"), Help: "copy the accepted findings", Run: (*Model).copyAccepted, Hint: "copy", Rank: 5, Hinted: has(finding.Accepted)},
			{Name: "copy.here", Keys: keys("Y"), Help: "copy this finding or these lines", Needs: someCode, Run: (*Model).copyHere},
			{Name: "post", Keys: keys("P"), Help: "post the review to its request", Run: (*Model).post},
			{Name: "editor", Keys: keys("e"), Help: "open the editor at this line", Needs: someCode, Run: (*Model).edit},
			{Name: "reload", Keys: keys("ctrl+r"), Help: "load the change again", Run: (*Model).reload},
			{Name: "theme", Keys: keys("t"), Help: "pick a theme", Run: (*Model).pickTheme},
			{Name: "palette", Keys: keys(":"), Help: "run an action by name", Run: (*Model).pickAction},
			{Name: "help", Keys: keys("?"), Help: "show all keys", Run: (*Model).showHelp},
			{Name: "quit", Keys: keys("q"), Help: "quit; all is saved", Run: func(m *Model) { m.send(tea.Quit) }, Hint: "quit", Rank: 12},
		}},
	}
}

// worksOnPages reports whether an action leaves an open page open. Any other closes it first.
func worksOnPages(name string) bool {
	family, _, _ := strings.Cut(name, ".")
	return slices.Contains([]string{"line", "half", "page", "scroll", "search", "match"}, family) ||
		slices.Contains([]string{"left", "right", "top", "bottom", "open", "escape", "help", "overview", "ask", "review.mode", "theme", "quit"}, name)
}

// What actions need. Each says what to do when it is lacking.

func aChange(m *Model) string {
	return unless(len(m.change.files) > 0, "Nothing has changed. %s compares with another base.", m, "base")
}

func aFile(m *Model) string {
	if len(m.change.files) == 0 {
		return aChange(m)
	}
	return unless(m.diff.Spot().File != nil, "The filter hides every file. %s clears it.", m, "escape")
}

func someCode(m *Model) string {
	if m.trail.view != m.diff {
		return ""
	}
	return aFile(m)
}

func aHunk(m *Model) string {
	return unless(m.diff.Spot().Hunk >= 0, "There is no hunk here. %s goes to the next.", m, "hunk.next")
}

func aLine(m *Model) string {
	return unless(m.trail.view.Spot().Line > 0, "The cursor is on no line of code. %s goes to the next hunk.", m, "hunk.next")
}

func aSearch(m *Model) string {
	return unless(m.searched().Sought() != "", "%s starts a search.", m, "search")
}

func aFinding(m *Model) string {
	if m.remarks.count[finding.Open] > 0 {
		return unless(m.finding() != nil, "There is no finding here. %s goes to the next open one.", m, "finding.next")
	}
	return unless(m.finding() != nil, "There is no finding here. %s reviews this hunk.", m, "review.hunk")
}

func aSuggestion(m *Model) string {
	if f := m.finding(); f != nil {
		return unless(f.Suggestion != "", cmp.Or(f.Dropped.Note(), "This finding suggests no code.")+" %s opens the editor here.", m, "editor")
	}
	return aFinding(m)
}

func unless(ok bool, advice string, m *Model, action string) string {
	if ok {
		return ""
	}
	return fmt.Sprintf(advice, m.keys.Key(action))
}

// When the footer shows a hint.

func onPage(m *Model) bool     { return m.page != nil }
func offPage(m *Model) bool    { return m.page == nil }
func onPrompt(m *Model) bool   { return m.onPageNamed(pagePrompt) }
func canAsk(m *Model) bool     { return m.page == nil || m.onPageNamed(pageTalk) }
func onCommit(m *Model) bool   { return m.change.commit > 0 }
func inDiff(m *Model) bool     { return m.focus == chrome.Code && m.trail.view == m.diff }
func isVisiting(m *Model) bool { return m.focus == chrome.Code && m.trail.view != m.diff }
func isAway(m *Model) bool     { return onPage(m) || !inDiff(m) || m.diff.Selecting() }

func canOpen(m *Model) bool {
	if m.page != nil {
		return m.page.CanOpen()
	}
	return m.focus != chrome.Code || inDiff(m) && m.diff.Spot().File != nil && m.diff.Spot().Line == 0
}

func in(pane chrome.Pane) func(*Model) bool {
	return func(m *Model) bool { return m.page == nil && m.focus == pane }
}

func has(state finding.State) func(*Model) bool {
	return func(m *Model) bool { return m.remarks.count[state] > 0 }
}

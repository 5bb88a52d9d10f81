package explorer

import (
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"ripple/internal/data/finding"
	"ripple/tui/internal/card"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/keymap"
	"ripple/tui/internal/picker"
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
			{Name: "left", Keys: keys("h", "left"), Help: "scroll left, or collapse a tree node", Run: func(m *Model) { m.sideways(-1) }, Repeats: true},
			{Name: "right", Keys: keys("l", "right"), Help: "scroll right, or expand a tree node", Run: func(m *Model) { m.sideways(1) }, Hint: "expand", Rank: 2, Hinted: in(chrome.Impact), Repeats: true},
			{Name: "half.down", Keys: keys("ctrl+d"), Help: "half a page down", Run: func(m *Model) { m.turnPage(1) }, Repeats: true},
			{Name: "half.up", Keys: keys("ctrl+u"), Help: "half a page up", Run: func(m *Model) { m.turnPage(-1) }, Repeats: true},
			{Name: "page.down", Keys: keys("ctrl+f", "pgdown"), Help: "a page down", Run: func(m *Model) { m.turnPage(2) }, Repeats: true},
			{Name: "page.up", Keys: keys("ctrl+b", "pgup"), Help: "a page up", Run: func(m *Model) { m.turnPage(-2) }, Repeats: true},
			{Name: "scroll.down", Keys: keys("ctrl+e"), Help: "scroll a line down", Run: func(m *Model) { m.scroll(1) }, Repeats: true},
			{Name: "scroll.up", Keys: keys("ctrl+y"), Help: "scroll a line up", Run: func(m *Model) { m.scroll(-1) }, Repeats: true},
			{Name: "top", Keys: keys("g g", "home"), Help: "go to the top", Run: func(m *Model) { m.move(-ui.Far) }},
			{Name: "bottom", Keys: keys("G", "end"), Help: "go to the bottom", Run: func(m *Model) { m.move(ui.Far) }},
			{Name: "hunk.next", Keys: keys("]"), Help: "next hunk", Needs: someFiles, Run: func(m *Model) { m.stepHunk(1) }, Hint: "hunk", Rank: 4, Hinted: inDiff, Repeats: true},
			{Name: "hunk.previous", Keys: keys("["), Help: "previous hunk", Needs: someFiles, Run: func(m *Model) { m.stepHunk(-1) }, Repeats: true},
			{Name: "hunk.unviewed", Keys: keys("g ]"), Help: "next hunk that is not viewed", Needs: aChange, Run: func(m *Model) { m.findings.ToUnviewed() }},
			{Name: "file.next", Keys: keys("}"), Help: "next file", Needs: someFiles, Run: func(m *Model) { m.stepFile(1) }, Hint: "file", Rank: 8, Hinted: inDiff, Repeats: true},
			{Name: "file.previous", Keys: keys("{"), Help: "previous file", Needs: someFiles, Run: func(m *Model) { m.stepFile(-1) }, Repeats: true},
			{Name: "chapter.next", Keys: keys("J"), Help: "next chapter", Needs: someChapters, Run: func(m *Model) { m.chapters.Step(1) }, Hint: "chapter", Rank: 11, Hinted: inDiff, Repeats: true},
			{Name: "chapter.previous", Keys: keys("H"), Help: "previous chapter", Needs: someChapters, Run: func(m *Model) { m.chapters.Step(-1) }, Repeats: true},
			{Name: "chapter.list", Keys: keys("#"), Help: "pick a chapter", Needs: someChapters, Run: func(m *Model) { m.chapters.List() }},
			{Name: "pane.next", Keys: keys("tab"), Help: "next pane", Run: func(m *Model) { m.trail.CycleFocus(1) }, Hint: "pane", Rank: 5},
			{Name: "pane.previous", Keys: keys("shift+tab"), Help: "previous pane", Run: func(m *Model) { m.trail.CycleFocus(-1) }},
			{Name: "open", Keys: keys("enter"), Help: "open what is under the cursor", Run: (*Model).openSelected, Hint: "open", Rank: 1, Hinted: canOpen},
			{Name: "escape", Keys: keys("esc"), Help: "go back, or cancel", Run: (*Model).escape, Hint: "back", Rank: 2, Hinted: isAway},
		}},
		{Title: "Read", Actions: []action{
			{Name: "search", Keys: keys("/"), Help: "search; in the file list, filter", Run: func(m *Model) { m.lookup.Search() }, Hint: "search", Rank: 9},
			{Name: "match.next", Keys: keys("n"), Help: "next match", Needs: aSearch, Run: func(m *Model) { m.lookup.StepMatch(1) }, Hint: "next match", Rank: 3},
			{Name: "match.previous", Keys: keys("N"), Help: "previous match", Needs: aSearch, Run: func(m *Model) { m.lookup.StepMatch(-1) }},
			{Name: "split", Keys: keys("s"), Help: "side by side, or unified", Needs: inTheDiff(nothing), Run: func(m *Model) { m.change.ToggleSplit() }, Hint: "split", Rank: 10, Hinted: inDiff},
			{Name: "wrap", Keys: keys("w"), Help: "wrap changed lines, all or none", Run: func(m *Model) { m.trail.CycleWrap() }},
			{Name: "whitespace", Keys: keys("W"), Help: "hide changes of whitespace", Needs: inTheDiff(nothing), Run: func(m *Model) { m.change.ToggleWhitespace() }},
			{Name: "context.more", Keys: keys("+", "="), Help: "show more context", Needs: inTheDiff(aHunk), Run: func(m *Model) { m.diff.Widen() }, Hint: "context", Rank: 10, Hinted: inDiff, Repeats: true},
			{Name: "context.less", Keys: keys("-"), Help: "back to the usual context", Needs: inTheDiff(aHunk), Run: func(m *Model) { m.diff.Narrow() }},
			{Name: "context.definition", Keys: keys("f"), Help: "show the whole function", Needs: inTheDiff(aHunk), Run: func(m *Model) { m.change.WidenToDefinition() }},
			{Name: "context.file", Keys: keys("F"), Help: "show the whole file", Needs: inTheDiff(aHunk), Run: func(m *Model) { m.diff.ToggleWhole() }},
			{Name: "fold", Keys: keys("z"), Help: "fold or unfold the file", Needs: inTheDiff(aFile), Run: func(m *Model) { m.diff.ToggleFold() }},
			{Name: "files.filter", Keys: keys("&"), Help: "filter the files by path", Needs: aChange, Run: func(m *Model) { m.lookup.AskFilter() }},
			{Name: "files.order", Keys: keys("O"), Help: "sort files by path, risk or reading order", Needs: someFiles, Run: func(m *Model) { m.trail.ToDiff(); m.change.CycleOrder() }, Hint: "order", Rank: 3, Hinted: in(chrome.Files)},
			{Name: "commit.next", Keys: keys(">"), Help: "next commit", Run: func(m *Model) { m.change.StepCommit(1) }, Hint: "next commit", Rank: 4, Hinted: onCommit},
			{Name: "commit.previous", Keys: keys("<"), Help: "previous commit", Run: func(m *Model) { m.change.StepCommit(-1) }},
			{Name: "commit.list", Keys: keys("C"), Help: "pick a commit", Run: func(m *Model) { m.change.PickCommit() }},
			{Name: "since", Keys: keys("U"), Help: "only what is new since your review", Needs: aRound, Run: func(m *Model) { m.change.ToggleSince() }, Hint: "what is new", Rank: 2, Hinted: hasMoved},
			{Name: "round.list", Keys: keys("g u"), Help: "pick a round of your review", Needs: aRound, Run: func(m *Model) { m.change.PickRound() }},
			{Name: "base", Keys: keys("B"), Help: "pick another base", Run: func(m *Model) { m.change.PickBase() }},
		}},
		{Title: "Arrange", Actions: []action{
			{Name: "zoom", Keys: keys("Z"), Help: "give this pane the whole screen", Run: func(m *Model) { m.zoom = !m.zoom }},
			{Name: "pane.grow", Keys: keys(")"), Help: "make this pane larger", Run: func(m *Model) { m.sizes.Grow(1); m.arrange() }, Repeats: true},
			{Name: "pane.shrink", Keys: keys("("), Help: "make this pane smaller", Run: func(m *Model) { m.sizes.Grow(-1); m.arrange() }, Repeats: true},
			{Name: "pane.files", Keys: keys("g f"), Help: "hide or show the files", Run: func(m *Model) { m.sizes.Toggle(chrome.Files) }, Hint: "files", Rank: 5, Hinted: hidden(chrome.Files)},
			{Name: "pane.impact", Keys: keys("g i"), Help: "hide or show the impact", Run: func(m *Model) { m.sizes.Toggle(chrome.Impact) }, Hint: "impact", Rank: 5, Hinted: hidden(chrome.Impact)},
			{Name: "pane.reset", Keys: keys("g ="), Help: "reset the sizes of the panes", Run: func(m *Model) { m.sizes.Reset() }},
		}},
		{Title: "Explore", Actions: []action{
			{Name: "definition", Keys: keys("d", "g d"), Help: "definition of a name on this line", Needs: aLine, Run: func(m *Model) { m.lookup.GoToDefinition() }, Hint: "definition", Rank: 7, Hinted: in(chrome.Code)},
			{Name: "references", Keys: keys("D", "g r"), Help: "references of a name on this line", Needs: aLine, Run: func(m *Model) { m.lookup.ListReferences() }, Hint: "references", Rank: 7, Hinted: isVisiting},
			{Name: "back", Keys: keys("ctrl+o", "backspace"), Help: "back to the last place", Run: func(m *Model) { m.trail.Back() }, Repeats: true},
			{Name: "forward", Keys: keys("ctrl+n"), Help: "forward again", Run: func(m *Model) { m.trail.Forward() }, Repeats: true},
			{Name: "blame", Keys: keys("b"), Help: "blame the replaced lines", Needs: aHunk, Run: func(m *Model) { m.lookup.ShowHistory() }},
			{Name: "find", Keys: keys("p", "ctrl+p"), Help: "find a file, symbol or action", Run: func(m *Model) { m.lookup.Find(m.actionItems()) }, Hint: "find", Rank: 9},
			{Name: "grep", Keys: keys("g /"), Help: "search the whole repository", Run: func(m *Model) { m.lookup.AskGrep() }},
			{Name: "overview", Keys: keys("o"), Help: "overview of the whole change", Run: (*Model).showOverview, Hint: "overview", Rank: 7, Hinted: offPage},
			{Name: "collisions", Keys: keys("g b"), Help: "collisions with other branches", Needs: aChange, Run: (*Model).showCollisions},
		}},
		{Title: "Ask a model", Actions: []action{
			{Name: "review.hunk", Keys: keys("r"), Help: "review this hunk", Needs: aHunk, Run: func(m *Model) { m.reviewer.ReviewHunk() }, Hint: "review", Rank: 4, Hinted: inDiff},
			{Name: "review.all", Keys: keys("R"), Help: "review everything", Needs: aChange, Run: func(m *Model) { m.reviewer.ReviewAll() }},
			{Name: "ask", Keys: keys("i"), Help: "ask about this hunk or finding", Needs: aHunk, Run: func(m *Model) { m.reviewer.Ask() }, Hint: "ask", Rank: 11, Hinted: canAsk},
			{Name: "review.mode", Keys: keys("m"), Help: "switch what context the model gets", Run: func(m *Model) { m.reviewer.CycleMode() }, Hint: "mode", Rank: 4, Hinted: onPrompt},
			{Name: "review.prompt", Keys: keys("M"), Help: "show exactly what is sent", Needs: aHunk, Run: func(m *Model) { m.reviewer.ShowPrompt() }},
			{Name: "review.log", Keys: keys("S"), Help: "model's summary, tool calls and tokens", Run: func(m *Model) { m.reviewer.ShowLog() }},
		}},
		{Title: "Decide", Actions: []action{
			{Name: "finding.accept", Keys: keys("a"), Help: "accept this finding", Needs: aFinding, Run: func(m *Model) { m.findings.Decide(finding.Accepted) }, Hint: "accept", Hinted: isUndecided},
			{Name: "finding.reject", Keys: keys("x"), Help: "reject this finding", Needs: aFinding, Run: func(m *Model) { m.findings.Decide(finding.Rejected) }, Hint: "reject", Hinted: isUndecided},
			{Name: "finding.edit", Keys: keys("E"), Help: "edit this finding and its suggestion", Needs: aFinding, Run: func(m *Model) { m.findings.Edit() }, Hint: "edit", Rank: 11},
			{Name: "finding.delete", Keys: keys("delete", "g x"), Help: "delete this comment of yours", Needs: aComment, Run: func(m *Model) { m.findings.Delete() }, Hint: "delete", Rank: 11},
			{Name: "finding.apply", Keys: keys("A"), Help: "apply its suggestion to the file", Needs: aSuggestion, Run: func(m *Model) { m.findings.ApplySuggestion() }, Hint: "apply", Rank: 11},
			{Name: "undo", Keys: keys("u"), Help: "undo", Run: func(m *Model) { m.findings.Undo() }},
			{Name: "finding.next", Keys: keys("."), Help: "next open finding", Run: func(m *Model) { m.findings.Step(1) }, Hint: "finding", Rank: 4, Hinted: has(finding.Open)},
			{Name: "finding.previous", Keys: keys(","), Help: "previous open finding", Run: func(m *Model) { m.findings.Step(-1) }},
			{Name: "finding.list", Keys: keys("L"), Help: "list and filter all findings", Run: func(m *Model) { m.findings.List() }},
			{Name: "finding.dismissed", Keys: keys("X"), Help: "show dismissed findings", Run: func(m *Model) { m.findings.ToggleDismissed() }},
			{Name: "comment", Keys: keys("c"), Help: "comment on this line, range or file", Needs: someCode, Run: (*Model).comment, Hint: "comment", Rank: 4},
			{Name: "suggest", Keys: keys("I", "ctrl+g"), Help: "suggest other code for these lines", Needs: someCode, Run: func(m *Model) { m.findings.Suggest() }, Hint: "suggest", Rank: 2, Hinted: isSelecting},
			{Name: "select", Keys: keys("v", "V"), Help: "select a range of lines", Needs: someCode, Run: func(m *Model) { m.trail.View().Select(!m.trail.View().Selecting()) }},
			{Name: "chapter.viewed", Keys: keys("*"), Help: "mark this whole chapter as viewed", Needs: aChapter, Run: func(m *Model) { m.chapters.ToggleChapter() }, Hint: "chapter viewed", Rank: 3, Hinted: onMechanical},
			{Name: "viewed", Keys: keys("space"), Help: "mark as viewed, and go on", Needs: aFile, Run: (*Model).markViewed, Hint: "viewed", Rank: 3, Hinted: func(m *Model) bool { return offPage(m) && !isVisiting(m) }},
		}},
		{Title: "Answer", Actions: []action{
			{Name: "thread.next", Keys: keys("T"), Help: "next open thread", Run: func(m *Model) { m.findings.StepThread() }, Hint: "thread", Rank: 4, Hinted: hasThreads},
			{Name: "thread.reply", Keys: keys("g a"), Help: "reply to this thread", Needs: aThread, Run: func(m *Model) { m.findings.Reply() }},
			{Name: "thread.resolve", Keys: keys("K"), Help: "resolve this thread with the next post", Needs: aThread, Run: func(m *Model) { m.findings.ToggleResolve() }},
			{Name: "request.list", Keys: keys("g p"), Help: "pick an open request", Run: func(m *Model) { m.change.PickRequest() }},
		}},
		{Title: "Share and leave", Actions: []action{
			{Name: "finish", Keys: keys("Q"), Help: "finish: summary, verdict and preview", Needs: aChange, Run: func(m *Model) { m.share.Finish() }, Hint: "finish", Rank: 5, Hinted: canFinish},
			{Name: "summary", Keys: keys("g c"), Help: "comment on the whole review", Needs: aChange, Run: func(m *Model) { m.share.WriteSummary() }},
			{Name: "verdict", Keys: keys("g v"), Help: "comment, approve or request changes", Needs: aChange, Run: func(m *Model) { m.share.StepVerdict() }},
			{Name: "copy.accepted", Keys: keys("y"), Help: "copy the accepted findings", Run: func(m *Model) { m.share.CopyAccepted() }, Hint: "copy", Rank: 5, Hinted: has(finding.Accepted)},
			{Name: "copy.here", Keys: keys("Y"), Help: "copy this finding or these lines", Needs: someCode, Run: func(m *Model) { m.share.CopyHere() }},
			{Name: "save", Keys: keys("ctrl+s"), Help: "save the review as Markdown", Needs: aChange, Run: func(m *Model) { m.share.AskPath() }},
			{Name: "post", Keys: keys("P"), Help: "post the review to its request", Run: func(m *Model) { m.share.Post() }},
			{Name: "editor", Keys: keys("e"), Help: "open the editor at this line", Needs: someCode, Run: func(m *Model) { m.send(m.share.OpenEditor(m.impactPane.Selected())) }, Hint: "editor", Rank: 3, Hinted: onBreak},
			{Name: "reload", Keys: keys("ctrl+r"), Help: "load the change again", Run: func(m *Model) { m.change.Reload(); m.findings.FetchRequest() }},
			{Name: "theme", Keys: keys("t"), Help: "pick a theme", Run: func(m *Model) { m.theme.Pick() }},
			{Name: "palette", Keys: keys(":"), Help: "run an action, or go to a line", Run: (*Model).pickAction},
			{Name: "help", Keys: keys("?"), Help: "show all keys", Run: (*Model).showHelp},
			{Name: "quit", Keys: keys("q"), Help: "quit; all is saved", Run: func(m *Model) { m.send(tea.Quit) }, Hint: "quit", Rank: 12},
		}},
	}
}

// worksOnPages reports whether an action leaves an open page open. Any other closes it first.
func worksOnPages(name string) bool {
	family, _, _ := strings.Cut(name, ".")
	return slices.Contains([]string{"line", "half", "page", "scroll", "search", "match"}, family) ||
		slices.Contains([]string{"left", "right", "top", "bottom", "open", "escape", "help", "overview", "ask", "review.mode", "theme", "quit"}, name) ||
		slices.Contains([]string{"viewed", "finish", "summary", "verdict", "copy.accepted", "save", "post"}, name) ||
		slices.Contains([]string{"finding.accept", "finding.reject", "finding.edit", "finding.delete", "finding.apply", "thread.reply", "thread.resolve"}, name)
}

// markViewed marks what is under the cursor. On a page, which hides that, the key turns the page.
func (m *Model) markViewed() {
	switch {
	case m.screen.Page() != nil:
		m.turnPage(2)
	case m.chapters.Following() && inDiff(m) && !m.diff.Spot().OnFile:
		m.chapters.ToggleHunk()
	default:
		m.findings.ToggleViewed()
	}
}

// comment writes on the code, or replies if the cursor is on a thread.
func (m *Model) comment() {
	if c := m.trail.View().Spot().Card; c != nil && c.Thread != nil && m.trail.Focus() == chrome.Code && aThread(m) == "" {
		m.findings.Reply()
	} else {
		m.findings.Comment()
	}
}

// threadHints lists keys and their hints, in turn. Reply names the action whose key replies here.
func (m *Model) threadHints(t *card.Thread, reply string) []string {
	pairs := []string{m.keys.Key(reply), "reply"}
	if t.ToResolve {
		pairs = append(pairs, m.keys.Key("thread.resolve"), "leave open")
	} else if !t.Resolved && t.CannotResolve == "" {
		pairs = append(pairs, m.keys.Key("thread.resolve"), "resolve")
	}
	return pairs
}

func (m *Model) actionItems() []picker.Item {
	var items []picker.Item
	for _, group := range m.keys.Groups {
		for i := range group.Actions {
			if a := &group.Actions[i]; a.Missing(m) == "" {
				items = append(items, picker.Item{
					Text: a.Help, Also: a.Name, Detail: ui.Line{ui.Accent.Text(keymap.Labels(a.Keys, " "))}, Choose: intent.Run{Action: a.Name},
				})
			}
		}
	}
	return items
}

func (m *Model) pickAction() {
	list := picker.New("Type an action, or a line number", m.actionItems(), 0)
	list.Typed = func(query string) picker.Item {
		if line, err := strconv.Atoi(query); err == nil && line >= 0 {
			return picker.Item{Text: "go to line " + query, Choose: intent.GoToLine{Line: line}}
		}
		return picker.Item{}
	}
	m.screen.OpenDialog(list)
}

func (m *Model) cardHints(c *card.Card) ui.Line {
	if c.Thread != nil && offPage(m) {
		return ui.Hints(m.threadHints(c.Thread, "comment")...)
	} else if c.Thread != nil {
		return ui.Hints(m.threadHints(c.Thread, "thread.reply")...)
	}
	var pairs []string
	if posted := m.findings.CurrentThread(); posted != nil {
		pairs = m.threadHints(posted, "thread.reply")
	}
	for _, name := range []string{"finding.accept", "finding.reject", "finding.edit", "finding.delete", "finding.apply", "ask"} {
		done := name == map[finding.State]string{finding.Accepted: "finding.accept", finding.Rejected: "finding.reject"}[c.Finding.State]
		if a := m.keys.Named(name); a.Missing(m) == "" && !done {
			pairs = append(pairs, m.keys.Key(name), a.Hint)
		}
	}
	if len(c.Finding.Others) > 0 {
		pairs = append(pairs, m.keys.Key("open"), "places")
	} else if len(c.Evidence()) > 0 {
		pairs = append(pairs, m.keys.Key("open"), "evidence")
	}
	return ui.Hints(pairs...)
}

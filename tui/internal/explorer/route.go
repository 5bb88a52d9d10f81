package explorer

import (
	"ripple/tui/internal/intent"
)

// route hands an intent to the part that it concerns.
func (m *Model) route(asked intent.Intent) {
	switch asked := asked.(type) {
	case intent.Close:
		m.screen.CloseTop()
		m.route(asked.Then)
	case intent.Run:
		m.repeat(m.keys.Named(asked.Action), 1)
	case intent.Input:
		switch asked.Field {
		case intent.DraftField:
			m.drafts.Input(asked)
		case intent.PathField:
			m.share.SaveAs(asked)
		default:
			m.lookup.Input(asked)
		}
	case intent.Compose:
		m.send(m.drafts.Compose())
	case intent.Saved:
		m.share.RefreshFinish()
	case intent.Arrange:
		m.arrange()
	case intent.Loaded:
		m.analysis.Reset(asked.Reload)
		m.trail.Reset(asked.Reload)
		m.findings.Refresh(nil)
		if m.change.Commit() == 0 {
			m.findings.FetchRequest()
		}
	case intent.OpenCommit:
		m.change.ToCommit(asked.Number)
	case intent.OpenRound:
		m.change.ToRound(asked.Number)
	case intent.OpenBase:
		m.change.ToBase(asked.Revision)
	case intent.OpenRequest:
		m.change.ToRequest(asked.Number)
	case intent.Show:
		m.trail.Visit(asked)
	case intent.Reveal:
		m.trail.ToDiff()
		m.diff.ToFile(asked.File)
	case intent.JumpToFile:
		m.trail.JumpToFile(asked.Path)
	case intent.JumpToLine:
		m.trail.JumpToLine(asked.Place)
	case intent.OpenChapter:
		m.chapters.Open(asked.Index)
	case intent.GoToLine:
		m.trail.GoToLine(asked.Line)
	case intent.PlaceCards:
		m.findings.PlaceCards()
	case intent.ShowCard:
		m.findings.Show(asked.ID)
	case intent.Callers:
		m.analysis.FetchCallers(asked)
	case intent.References:
		m.lookup.ShowReferences(asked)
	case intent.Grep:
		m.lookup.Grep(asked.Word, true)
	case intent.ReviewAll:
		m.reviewer.StartAll(asked.Mode)
	case intent.ChooseProvider:
		m.reviewer.ChooseProvider(asked.Name)
	case intent.ChooseModel:
		m.reviewer.ChooseModel(asked.Name)
	case intent.Copy:
		m.share.Copy(asked.What, func() string { return asked.Text })
	case intent.Verdict:
		m.share.AskSummary(asked.Verdict)
	case intent.Post:
		m.share.SendPost(asked.Plan)
	case intent.PreviewTheme:
		m.theme.Set(asked.Name)
	case intent.ChooseTheme:
		m.theme.Choose(asked.Name)
	}
}

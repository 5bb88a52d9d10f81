package analysis

import (
	"context"
	"fmt"

	"ripple/internal/app"
	"ripple/internal/data/impact"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/screen"
	"ripple/tui/internal/ui"
)

// committed is the breaks of a branch's commits without its uncommitted work.
type committed struct {
	// span names the commits, so that an edit does not check them again.
	span   string
	breaks []app.CommittedBreak
	// fixed holds those of the breaks that the working tree does not have.
	fixed []impact.Check
}

// BreaksInCommits returns the breaks that a push would send, though the working tree has fixed them.
func (m *Model) BreaksInCommits() []impact.Check {
	if m.change.Commit() > 0 {
		return nil
	}
	return m.committed.fixed
}

// checkCommits looks for breaks in the commits alone, if there is uncommitted work that may hide some.
func (m *Model) checkCommits(session *app.Session, report *impact.Report) {
	c, known := session.Change, m.committed
	if c.Uncommitted == nil {
		m.committed = committed{}
		return
	}
	jobs.Run(m.jobs, jobs.CheckingCommits, func(ctx context.Context) (committed, error) {
		files, err := c.Uncommitted()
		if len(files) == 0 {
			return committed{}, err
		}
		if span := c.BaseCommit + c.HeadCommit; span != known.span {
			known.span = span
			if known.breaks, err = session.CommittedBreaks(ctx); err != nil {
				return committed{}, err
			}
		}
		known.fixed = session.Fixed(known.breaks, report)
		return known, nil
	}, func(found committed, err error) {
		if m.screen.Failed(err); len(found.fixed) > 0 && len(m.committed.fixed) == 0 {
			m.screen.Notify(chrome.Notice{Style: ui.Warning, Brief: true, Text: fmt.Sprintf("Commit before you push: the commits have a break that only uncommitted work fixes. %s shows where.",
				m.screen.Key("overview"))})
		}
		m.committed = found
		m.screen.RefreshPage(screen.OverviewPage)
	})
}

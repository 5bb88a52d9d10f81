package shown

import (
	"context"
	"fmt"
	"strings"

	"ripple/internal/app"
	"ripple/internal/app/forge"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/picker"
	"ripple/tui/internal/ui"
)

// mostRequests bounds the list, since each request's checks cost a call.
const mostRequests = 50

// PickRequest opens the list of open requests.
func (m *Model) PickRequest() {
	whole := m.whole
	jobs.Run(m.jobs, jobs.Loading, func(ctx context.Context) (forge.List, error) { return whole.Requests(ctx, mostRequests) }, func(found forge.List, err error) {
		if m.screen.Failed(err) || m.screen.Dialog() != nil { // the user may have begun to type meanwhile
			return
		}
		var items []picker.Item
		for _, r := range found.Requests {
			items = append(items, requestItem(r))
		}
		title := "Open requests"
		if found.Total > len(items) {
			title = fmt.Sprintf("Open requests: %d of %d; type any number", len(items), found.Total)
		}
		list := picker.New(title, items, 0)
		list.Empty = "No request is open."
		list.Typed = func(query string) picker.Item {
			var number int
			if _, err := fmt.Sscan(query, &number); err != nil || number < 1 {
				return picker.Item{}
			}
			return picker.Item{Text: fmt.Sprint("request ", number), Choose: intent.OpenRequest{Number: number}}
		}
		m.screen.OpenDialog(list)
		m.screen.Notify(chrome.Notice{Text: strings.Join(found.Notes, "; "), Style: ui.Warning})
	})
}

func requestItem(r forge.Listed) picker.Item {
	standing := ui.Muted
	if r.Waiting {
		standing = ui.Accent.Bolder()
	}
	checks := map[forge.Checks]ui.Style{forge.Passing: ui.Good, forge.Failing: ui.Bad, forge.Running: ui.Warning, forge.NoChecks: ui.Faint, forge.UnknownChecks: ui.Muted}
	return picker.Item{
		Tag: ui.Line{ui.Warning.Textf("%-5d ", r.Number)}, Text: r.Title,
		Also:   fmt.Sprint(r.Number, " ", r.Author, " ", r.Branch, " ", r.Standing(), " ", r.Checks),
		Detail: ui.Line{standing.Text(r.Standing() + "  "), ui.Muted.Text(r.Author + "  "), checks[r.Checks].Text(r.Checks.Label())},
		Choose: intent.OpenRequest{Number: r.Number},
	}
}

// ToRequest shows a request in place of the change.
func (m *Model) ToRequest(number int) {
	whole := m.whole
	var arguments string
	m.load(func(ctx context.Context) (*app.Session, error) {
		session, err := whole.OpenRequest(ctx, number)
		if err == nil {
			arguments = session.RequestArguments()
		}
		return session, err
	}, func() { m.commit, m.commits, m.options.Arguments = 0, nil, arguments })
}

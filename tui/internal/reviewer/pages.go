package reviewer

import (
	"context"
	"fmt"
	"slices"

	"ripple/llm"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/pager"
	"ripple/tui/internal/pages"
	"ripple/tui/internal/screen"
	"ripple/tui/internal/ui"
)

// Progress shows the latest steps of a review that is going on.
func (m *Model) Progress(spinner ui.Span, width, height int) []ui.Line {
	if !m.jobs.Running(jobs.Reviewing) || height < 8 {
		return nil
	}
	cancel := ui.Hints(m.screen.Key("escape"), "cancels")
	return m.log.Strip(spinner, cancel, width, min(height/10, 4))
}

// ShowLog opens the page of the latest review's steps.
func (m *Model) ShowLog() {
	m.screen.ShowPage(pager.New(screen.LogPage, "Review", func(width int) []pager.Row {
		if m.log.Subject == "" {
			return pages.Prose(fmt.Sprintf("No review has run yet. %s reviews this hunk, and %s everything.", m.screen.Key("review.hunk"), m.screen.Key("review.all")), width)
		}
		return m.log.Page(width)
	}))
}

// CycleMode switches to the next context mode.
func (m *Model) CycleMode() {
	modes := llm.Modes()
	m.mode = modes[(slices.Index(modes, m.contextMode())+1)%len(modes)]
	if m.screen.OnPage(screen.PromptPage) && m.diff.Spot().Hunk >= 0 {
		m.ShowPrompt()
		return
	}
	m.screen.Say(fmt.Sprintf("Context: %s. %s shows what would be sent.", m.contextMode(), m.screen.Key("review.prompt")))
}

// ShowPrompt opens a page of what would be sent for the hunk under the cursor.
func (m *Model) ShowPrompt() {
	reviewer, job := m.change.Session().Reviewer(m.settings), m.hunkJob()
	title := fmt.Sprintf("What is sent for %s · context: %s", placeOf(job), job.Mode)
	m.screen.LoadPage(screen.PromptPage, title, func(ctx context.Context) (pager.Content, error) {
		var warnings []string
		job.OnEvent = func(event llm.Event) { warnings = append(warnings, event.Text) } // no other kind comes while nothing is sent
		prompts, err := reviewer.Prompts(ctx, job)
		return func(width int) (rows []pager.Row) {
			for _, warning := range warnings {
				rows = append(rows, pager.Rows(ui.Paragraphs(ui.Warning, warning, width)...)...)
			}
			return append(rows, pages.Prompts(prompts, width)...)
		}, err
	})
}

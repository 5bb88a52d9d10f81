package pages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"ripple/llm"
	"ripple/tui/internal/markdown"
	"ripple/tui/internal/pager"
	"ripple/tui/internal/ui"
)

// Tokens says what requests have cost.
func Tokens(u llm.Usage) string {
	if u.Requests == 0 && u.Cached > 0 {
		return "0 tokens (cached answer)"
	}
	about := ""
	if u.Estimated {
		about = "about "
	}
	return fmt.Sprintf("%s%d tokens in, %d out", about, u.Input, u.Output)
}

// Log records one review.
type Log struct {
	Subject, Model string
	Mode           llm.Mode
	// Remote is the host to which a model that seems local passes the code on, or "".
	Remote string
	// Limits lists what the server refused, and the review went without.
	Limits []string

	steps    []llm.Event
	progress llm.Event
	usage    llm.Usage
	// streamed counts the bytes of replies, which show that the model is alive before any tokens are counted.
	streamed int
	result   *llm.Result
	err      error
}

// Add records an event.
func (l *Log) Add(event llm.Event) {
	l.usage, l.Remote = event.Usage, cmp.Or(event.Remote, l.Remote)
	switch event.Kind {
	case llm.Text:
		l.streamed += len(event.Text)
	case llm.Progress:
		l.progress, l.steps = event, append(l.steps, event)
	case llm.ToolCall, llm.Retry, llm.Warning:
		l.steps = append(l.steps, event)
	}
	if event.Lasting {
		l.Limits = append(l.Limits, event.Text)
	}
}

// End records the outcome.
func (l *Log) End(result llm.Result, err error) {
	if l.result, l.err = &result, err; result.Usage != (llm.Usage{}) {
		l.usage = result.Usage
	}
}

func step(event llm.Event) ui.Line {
	switch event.Kind {
	case llm.ToolCall:
		return ui.Line{ui.Accent.Text("  → "), ui.Plain.Text(event.Text)}
	case llm.Progress:
		return ui.Line{ui.Muted.Text(event.Text)}
	}
	return ui.Line{ui.Warning.Text("  ! " + event.Text)}
}

// Strip shows the review's state in one row, under up to calls of the model's latest tool calls.
func (l *Log) Strip(spinner ui.Span, keys ui.Line, width, calls int) []ui.Line {
	var rows []ui.Line
	for i := len(l.steps) - 1; i >= 0 && len(rows) < calls; i-- {
		if l.steps[i].Kind != llm.Progress {
			rows = append([]ui.Line{append(ui.Line{ui.Space(1)}, step(l.steps[i])...)}, rows...)
		}
	}
	doing := "reviewing " + l.Subject
	if l.progress.Text != "" {
		doing = l.progress.Text
	}
	if l.progress.Total > 1 {
		doing = fmt.Sprintf("%d/%d %s", l.progress.Done, l.progress.Total, doing)
	}
	right := ui.Line{ui.Space(2)}
	if l.Remote != "" {
		right = append(right, ui.Warning.Text("remote  "))
	}
	if l.usage.Input > 0 {
		right = append(right, ui.Muted.Text(Tokens(l.usage)+"  "))
	} else if l.streamed > 0 {
		right = append(right, ui.Muted.Textf("%d bytes of reply  ", l.streamed))
	}
	left := ui.Line{ui.Space(1), spinner, ui.Plain.Text(" " + doing), ui.Faint.Textf(" · %s · %s", l.Model, l.Mode)}
	return append(rows, ui.Spread(left, right.Then(keys...).Then(ui.Space(1)), width))
}

// Page shows the outcome, if there is one, and every step.
func (l *Log) Page(width int) []pager.Row {
	s := sheet{width: width}
	s.text(ui.Strong, fmt.Sprintf("Review of %s", l.Subject))
	s.text(ui.Muted, fmt.Sprintf("%s · context: %s · %s", l.Model, l.Mode, Tokens(l.usage)))
	switch {
	case errors.Is(l.err, context.Canceled):
		s.text(ui.Warning, "It was cancelled.")
	case l.err != nil:
		s.text(ui.Bad, l.err.Error())
	case l.result != nil:
		s.heading("Summary", ui.Risk(l.result.Score).Textf("risk %d/10", l.result.Score))
		s.add(markdown.Parse(l.result.Summary).Render(width)...)
	}
	if l.result != nil && len(l.result.Skipped) > 0 {
		s.heading("Left out")
		for _, skipped := range l.result.Skipped {
			s.add(ui.Line{ui.Plain.Text(skipped.File), ui.Muted.Text(": " + skipped.Why)})
		}
	}
	s.heading("Steps")
	for _, event := range l.steps {
		s.add(step(event).Wrap(width)...)
	}
	return s.rows
}

// Prompts shows the text of requests as it is sent.
func Prompts(prompts []llm.Prompt, width int) []pager.Row {
	if len(prompts) == 0 {
		return Prose("Nothing would be sent: this file is kept from models.", width)
	}
	s := sheet{width: width}
	verbatim := func(style ui.Style, text string) {
		for line := range strings.Lines(text) {
			s.add(ui.Line{style.Text(strings.TrimSuffix(line, "\n"))}.Fold(width)...)
		}
	}
	for i, prompt := range prompts {
		s.heading("User message", ui.Muted.Textf("request %d of %d · %d tokens with the system message", i+1, len(prompts), prompt.Tokens))
		verbatim(ui.Plain, prompt.User)
		s.heading("System message")
		verbatim(ui.Muted, prompt.System)
	}
	return s.rows
}

// Conversation is questions with their answers, the last of which may still be coming.
type Conversation struct{ turns []*turn }

type turn struct {
	llm.Exchange
	steps []llm.Event
	// outcome is what it cost or why it failed, once it is over.
	outcome  ui.Line
	answered bool
}

// Begin adds a question, and returns the exchanges before it.
func (t *Conversation) Begin(question string) (earlier []llm.Exchange) {
	for _, turn := range t.turns {
		if turn.answered {
			earlier = append(earlier, turn.Exchange)
		} else if turn.outcome == nil {
			turn.outcome = ui.Line{ui.Faint.Text("cancelled")}
		}
	}
	t.turns = append(t.turns, &turn{Exchange: llm.Exchange{Question: question}})
	return earlier
}

// Add records an event of the last answer.
func (t *Conversation) Add(event llm.Event) {
	switch last := t.turns[len(t.turns)-1]; event.Kind {
	case llm.Text:
		last.Answer += event.Text
	case llm.Retry, llm.ToolCall:
		last.Answer, last.steps = "", append(last.steps, event)
	case llm.Warning:
		last.steps = append(last.steps, event)
	}
}

// End completes the last answer.
func (t *Conversation) End(answer string, usage llm.Usage, err error) {
	last := t.turns[len(t.turns)-1]
	if err != nil {
		last.outcome = ui.Line{ui.Warning.Text(err.Error())}
		return
	}
	last.Answer, last.answered, last.outcome = answer, true, ui.Line{ui.Faint.Text(Tokens(usage))}
}

// Page shows the conversation so far.
func (t *Conversation) Page(width int) []pager.Row {
	s := sheet{width: min(width, 100)}
	for _, turn := range t.turns {
		s.add(ui.Indent(ui.Paragraphs(ui.Strong, turn.Question, s.width-2), ui.Accent.Text("› "), ui.Space(2))...)
		for _, event := range turn.steps {
			s.add(step(event))
		}
		s.add(nil)
		s.add(markdown.Parse(turn.Answer).Render(s.width)...)
		s.add(turn.outcome.Wrap(s.width)...)
		s.add(nil)
	}
	return s.rows
}

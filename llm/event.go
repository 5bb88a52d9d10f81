package llm

import (
	"sync"

	"ripple/internal/data/finding"
)

// EventKind says what an [Event] reports.
type EventKind int

// The kinds of event.
const (
	// Progress names, in Text, a step that has begun. When Total is not 0, it is number Done of Total.
	Progress EventKind = iota
	// Text is the next piece of the model's reply: prose for a question, raw JSON for a review.
	Text
	// Retry says, in Text, why a request is made again. The pieces of its reply so far are void.
	Retry
	// ToolCall shows, in Text, a tool that the model is calling, with its arguments.
	ToolCall
	// Spent follows each request, when Usage has grown.
	Spent
	// Found carries the Findings of one request, checked and final. Done of Total requests are over.
	Found
	// Warning says, in Text, what was skipped or failed while the work goes on.
	Warning
)

// Event is news of work in progress. All its text is untrusted.
type Event struct {
	Kind EventKind
	// File and Line place the first hunk of the request that it concerns, if any.
	File string
	Line int
	Text string
	// Remote is set in the [Warning] that a model runs elsewhere, and names the host.
	Remote string
	// Lasting is true for a [Warning] that holds for the whole job, and so belongs beside its result.
	Lasting bool
	// Done and Total count steps.
	Done, Total int
	// Usage is the job's total so far, in every event.
	Usage    Usage
	Findings []finding.Finding
}

// events hands a job's events to its listener one at a time, and keeps the job's usage.
type events struct {
	mu     sync.Mutex
	listen func(Event)
	usage  Usage
}

func (e *events) emit(event Event) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.usage = e.usage.Plus(event.Usage)
	if event.Usage = e.usage; e.listen != nil {
		e.listen(event)
	}
}

func (e *events) total() Usage {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.usage
}

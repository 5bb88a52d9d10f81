package llm

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/text"
	"ripple/llm/internal/privacy"
	"ripple/llm/internal/prompt"
	"ripple/llm/internal/retrieve"
	"ripple/llm/internal/source"
)

// Job says what to review, and how.
type Job struct {
	// File and Hunk narrow the job: with no File it covers the whole change, and with no Hunk the whole file.
	File *change.File
	Hunk *change.Hunk
	Mode Mode
	// Fresh asks the model again, even where its answer was kept.
	Fresh bool
	// Embed lets [Reviewer.Prompts] send code to the embedding model, as a review does.
	Embed bool
	// Rejected lists the findings that must not come back.
	Rejected []finding.Finding
	// OnEvent, if not nil, is called for one event at a time, from any goroutine.
	OnEvent func(Event)
}

// Skipped is a changed file that a job leaves out.
type Skipped struct {
	File, Why string
	// Unscored is true when the file may hold logic, which the score then does not cover.
	Unscored bool
}

// run is one job under way.
type run struct {
	*Reviewer
	*events
	job Job
	// offline is not nil in a run that may send nothing. See [retrieve.Options].
	offline func()
	// stopReason is why no further request is made. Those in flight are paid for, and run on.
	stopReason atomic.Pointer[error]
	minorErr   atomic.Pointer[error]
	faults     atomic.Int32
	// refuted is true once a second pass has dismissed a finding.
	refuted atomic.Bool
}

func (r *run) stop(err error) { r.stopReason.CompareAndSwap(nil, &err) }

func (r *run) stopped() error {
	if err := r.stopReason.Load(); err != nil {
		return *err
	}
	return nil
}

func (r *Reviewer) start(job Job) *run {
	job.Mode = cmp.Or(job.Mode, Mode(r.settings.Context))
	if job.File != nil && r.files.Withholds(job.File.Path) == privacy.UntrackedData {
		r = r.reading(source.New(r.change, r.files.Asking(job.File.Path)))
	}
	return &run{Reviewer: r, events: &events{listen: job.OnEvent}, job: job}
}

// Prompts returns the first request of each of a job's hunks, exactly as [Reviewer.Review] would send it.
// It needs no model, and unless the job allows it, sends nothing to any.
func (r *Reviewer) Prompts(ctx context.Context, job Job) ([]Prompt, error) {
	run := r.start(job)
	if !job.Embed {
		run.offline = sync.OnceFunc(func() {
			run.emit(Event{Kind: Warning, Text: "Similar code is ranked by words here, as its embeddings are not stored yet; a review makes them."})
		})
	}
	units, _, err := run.units()
	if err != nil {
		return nil, err
	}
	prompts := make([]Prompt, len(units))
	for i, unit := range units {
		if prompts[i], err = run.reviewPrompt(ctx, unit); err != nil {
			return nil, err
		}
	}
	return prompts, nil
}

// Size is how much a job would send, before any tools and second passes.
type Size struct {
	Requests, Files int
	// Tokens is an upper bound.
	Tokens int
}

// Large reports whether the user should be asked first.
func (s Size) Large() bool {
	const mostUnasked = 30 // requests
	return s.Requests > mostUnasked
}

func (s Size) String() string {
	return fmt.Sprintf("%s on %s, up to %d tokens in all", text.Count(s.Requests, "request"), text.Count(s.Files, "file"), s.Tokens)
}

// Size measures a job. It sends nothing.
func (r *Reviewer) Size(job Job) (Size, error) {
	job.OnEvent = nil
	units, _, err := r.start(job).units()
	files := slices.CompactFunc(slices.Clone(units), func(a, b prompt.Unit) bool { return a.File == b.File })
	return Size{Requests: len(units), Files: len(files), Tokens: len(units) * r.settings.Budget}, err
}

func (r *run) reviewPrompt(ctx context.Context, unit prompt.Unit) (Prompt, error) {
	p, err := r.prompts.Review(ctx, r.request(unit, nil))
	for _, tool := range r.offeredTools() {
		p.Tools = append(p.Tools, tool.Name)
	}
	return p, err
}

func (r *run) request(unit prompt.Unit, about *finding.Finding) prompt.Request {
	return prompt.Request{Unit: unit, Mode: r.job.Mode, Finding: about, Search: retrieve.Options{Progress: r.embedded, Offline: r.offline}}
}

func (r *run) embedded(done, total int) {
	r.emit(Event{Kind: Progress, Text: "embedding the repository", Done: done, Total: total})
}

// units lists the job's requests. A file that the user asked for by name is never skipped in silence.
func (r *run) units() (units []prompt.Unit, skipped []Skipped, err error) {
	if !slices.Contains(Modes(), r.job.Mode) {
		return nil, nil, fmt.Errorf("no context mode named %q; choose one of %v", r.job.Mode, Modes())
	}
	if err := r.files.Err(); err != nil {
		return nil, nil, err
	}
	if err := r.prompts.RulesProblem(); err != nil {
		r.emit(Event{Kind: Warning, Text: err.Error()})
	}
	files := r.change.Files
	if r.job.File != nil {
		files = []*change.File{r.job.File}
	}
	for _, file := range files {
		hunks, why, err := r.hunks(file)
		switch {
		case err != nil:
			return nil, nil, err
		case why != "" && r.job.File != nil:
			return nil, nil, withheld(file.Path, why)
		case why != "":
			skipped = append(skipped, Skipped{file.Path, why, file.MayHoldLogic()})
			r.emit(Event{Kind: Warning, File: file.Path, Text: fmt.Sprintf("%s is not sent: %s", file.Path, why)})
		case r.files.ListedTooLate(file.Path):
			r.emit(Event{Kind: Warning, File: file.Path, Text: file.Path + " is sent: a change cannot list its own files in never_send; merge that line first"})
		}
		for _, hunk := range hunks {
			parts, err := r.prompts.Split(file, hunk)
			if err != nil {
				return nil, nil, err
			}
			units = append(units, parts...)
		}
	}
	return units, skipped, nil
}

func withheld(path, why string) error {
	return fmt.Errorf("%s is not sent to a model: %s; read it yourself", path, why)
}

// hunks returns the job's hunks in a file, or why the file is left out.
func (r *run) hunks(file *change.File) (hunks []*change.Hunk, why string, err error) {
	switch reason := r.files.Withholds(file.Path); reason {
	case "":
	case privacy.UntrackedData:
		return nil, string(reason) + " (`git add` it, or ask for its hunks)", nil
	default:
		return nil, string(reason), nil
	}
	diff, err := file.Diff()
	switch {
	case err != nil:
		return nil, "", err
	case diff.Binary:
		return nil, "it is binary", nil
	case diff.TooLarge:
		return nil, "it is too large", nil
	case diff.Folded != "" && r.job.File == nil:
		return nil, "it is folded (" + diff.Folded + ")", nil
	case r.job.Hunk != nil:
		return []*change.Hunk{r.job.Hunk}, "", nil
	}
	for i := range diff.Hunks {
		hunks = append(hunks, &diff.Hunks[i])
	}
	return hunks, "", nil
}

// about returns a function that emits events about one unit. The zero unit stands for the whole change.
func (r *run) about(unit prompt.Unit) func(Event) {
	if unit.File == nil {
		return r.emit
	}
	_, line := unit.Place()
	return func(event Event) {
		event.File, event.Line = unit.File.Path, line
		r.emit(event)
	}
}

func where(unit prompt.Unit) string {
	_, line := unit.Place()
	return fmt.Sprintf("%s:%d", unit.File.Path, line)
}

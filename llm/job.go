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
	"ripple/internal/data/impact"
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

// Prompts returns the first request about each of a job's chapters, exactly as [Reviewer.Review] would send it.
// It needs no model, and unless the job allows it, sends nothing to any.
func (r *Reviewer) Prompts(ctx context.Context, job Job) ([]Prompt, error) {
	run := r.start(job)
	if !job.Embed {
		run.offline = sync.OnceFunc(func() {
			run.emit(Event{Kind: Warning, Text: "Similar code is ranked by words here, as its embeddings are not stored yet; a review makes them."})
		})
	}
	batches, _, err := run.batches(ctx)
	if err != nil {
		return nil, err
	}
	prompts := make([]Prompt, len(batches))
	for i, batch := range batches {
		if prompts[i], err = run.reviewPrompt(ctx, batch); err != nil {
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
func (r *Reviewer) Size(ctx context.Context, job Job) (Size, error) {
	job.OnEvent = nil
	batches, _, err := r.start(job).batches(ctx)
	files := map[*change.File]bool{}
	for _, batch := range batches {
		for _, unit := range batch.Units {
			files[unit.File] = true
		}
	}
	return Size{Requests: len(batches), Files: len(files), Tokens: len(batches) * r.settings.Budget}, err
}

func (r *run) reviewPrompt(ctx context.Context, batch prompt.Batch) (Prompt, error) {
	p, err := r.prompts.Review(ctx, r.request(batch, nil))
	for _, tool := range r.offeredTools() {
		p.Tools = append(p.Tools, tool.Name)
	}
	return p, err
}

func (r *run) request(batch prompt.Batch, about *finding.Finding) prompt.Request {
	return prompt.Request{Batch: batch, Mode: r.job.Mode, Finding: about, Search: retrieve.Options{Progress: r.embedded, Offline: r.offline}}
}

func (r *run) embedded(done, total int) {
	r.emit(Event{Kind: Progress, Text: "embedding the repository", Done: done, Total: total})
}

// batches lists the job's requests: one a chapter, or for a file or a hunk that the user named, as few as hold it.
func (r *run) batches(ctx context.Context) ([]prompt.Batch, []Skipped, error) {
	units, skipped, err := r.units()
	if err != nil {
		return nil, nil, err
	}
	var chapters []impact.Chapter
	if r.job.File == nil && len(units) > 1 {
		chapters = r.prompts.Chapters(ctx)
	}
	batches, err := r.prompts.Batches(chapters, units)
	return batches, skipped, err
}

// units lists the job's hunks. A file that the user asked for by name is never skipped in silence.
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
			units = append(units, prompt.Unit{File: file, Hunk: hunk})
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

// about returns a function that emits events about one batch. The zero batch stands for the whole change.
func (r *run) about(batch prompt.Batch) func(Event) {
	if len(batch.Units) == 0 {
		return r.emit
	}
	first := batch.Units[0]
	_, line := first.Place()
	return func(event Event) {
		event.File, event.Line = first.File.Path, line
		r.emit(event)
	}
}

// where names a batch by its first hunk.
func where(batch prompt.Batch) string {
	_, line := batch.Units[0].Place()
	place := fmt.Sprintf("%s:%d", batch.Units[0].File.Path, line)
	if batch.Size() > 1 {
		place += " and " + text.Count(batch.Size()-1, "related hunk")
	}
	return place
}

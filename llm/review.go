package llm

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"ripple/internal/data/finding"
	"ripple/llm/internal/answer"
	"ripple/llm/internal/chat"
	"ripple/llm/internal/prompt"
)

// mostFailures is the number of requests in a row that may fail before the rest are given up.
const mostFailures = 5

// Result is what a review came to.
type Result struct {
	Summary string
	// Score is the risk of merging, from 0 to 10.
	Score int
	// Findings holds the dismissed ones too, and as they were saved, the rejected ones that were made again.
	Findings []finding.Finding
	// Reviewed of Total hunks got an answer. A hunk that was split counts once for each part.
	Reviewed, Total int
	Skipped         []Skipped
	Usage           Usage
	// Faults counts the replies that had to be repaired for their form, and the findings whose file or quote does not exist.
	Faults int
	// MinorErr is the first failure of a second pass or of the summing up, without which the review still stands.
	MinorErr error
}

// Unscored lists the changed files that may hold logic and were not reviewed.
func (r Result) Unscored() (paths []string) {
	for _, s := range r.Skipped {
		if s.Unscored {
			paths = append(paths, s.File)
		}
	}
	return paths
}

// task is one batch's way through a review.
type task struct {
	batch prompt.Batch
	// answered is closed once the fields below are set.
	answered chan struct{}
	prompt   prompt.Prompt
	review   answer.Review
	err      error
}

// Review has a job's hunks reviewed, a chapter a request and several requests at a time. With an error, the result still holds the findings so far.
func (r *Reviewer) Review(ctx context.Context, job Job) (Result, error) {
	m, err := r.model()
	if err != nil {
		return Result{}, err
	}
	run := r.start(job)
	batches, skipped, err := run.batches(ctx)
	if err != nil {
		return Result{}, err
	}
	run.warnIfRemote(ctx, m)
	tasks := make([]*task, len(batches))
	for i, batch := range batches {
		tasks[i] = &task{batch: batch, answered: make(chan struct{})}
	}
	go run.requestAll(ctx, m, tasks)
	run.checkAll(ctx, m, tasks)

	result, err := gather(tasks)
	if err == nil && ctx.Err() == nil {
		result.Summary, result.Score = run.summarise(ctx, m, tasks)
	}
	if _, most := finding.Risk(result.Findings); run.refuted.Load() {
		result.Score = min(result.Score, most) // it may rest on what was found false
	}
	result.Skipped, result.Usage, result.Faults = skipped, run.total(), int(run.faults.Load())
	if len(result.Unscored()) > 0 {
		result.Score = max(result.Score, 1) // 0 would vouch for what nobody read
	}
	if minorErr := run.minorErr.Load(); minorErr != nil {
		result.MinorErr = *minorErr
	}
	return result, cmp.Or(ctx.Err(), err)
}

// requestAll asks for each task's review, in order. It stops when further requests would fail too.
func (r *run) requestAll(ctx context.Context, m *model, tasks []*task) {
	running := make(chan struct{}, r.settings.Parallel)
	var failures atomic.Int32
	for i, t := range tasks {
		running <- struct{}{}
		if t.err = r.stopped(); t.err == nil {
			t.prompt, t.err = r.reviewPrompt(ctx, t.batch)
		}
		if t.err != nil {
			r.stop(t.err)
			close(t.answered)
			<-running
			continue
		}
		r.about(t.batch)(Event{Kind: Progress, Text: "reviewing " + where(t.batch), Done: i + 1, Total: len(tasks)})
		go func() {
			defer func() { close(t.answered); <-running }()
			if t.err = r.requestReview(ctx, m, t); t.err == nil {
				failures.Store(0)
			} else if failures.Add(1) >= mostFailures {
				r.stop(t.err)
			}
		}()
		if i == 0 {
			select {
			case <-t.answered:
			case <-time.After(m.target.HeadStart()):
			}
		}
	}
}

func (r *run) requestReview(ctx context.Context, m *model, t *task) error {
	exchange := r.newExchange(m, t.prompt, answer.ReviewSchema, func(text string) (err error) {
		t.review, err = answer.ParseReview(text)
		return err
	})
	exchange.offerTools()
	reply, err := exchange.answer(ctx)
	for i := range t.review.Findings {
		f := &t.review.Findings[i]
		shift := reply.shift(t.batch, f.File, f.Line)
		if f.Line > 0 {
			f.Line += shift
		}
		if f.EndLine > 0 {
			f.EndLine += shift
		}
	}
	return err
}

// checkAll checks each task's findings as its answer comes. It takes the tasks in order,
// so that of two duplicates the same one stays on every run.
func (r *run) checkAll(ctx context.Context, m *model, tasks []*task) {
	var (
		seen      []finding.Finding
		verifying sync.WaitGroup
		done      atomic.Int32
	)
	for _, t := range tasks {
		if <-t.answered; t.err != nil {
			continue
		}
		t.review.Findings = r.ground(t, seen)
		seen = append(seen, t.review.Findings...)
		verifying.Go(func() {
			r.verifyAll(ctx, m, t, tasks)
			r.about(t.batch)(Event{Kind: Found, Findings: slices.Clone(t.review.Findings), Done: int(done.Add(1)), Total: len(tasks)})
		})
	}
	verifying.Wait()
}

// gather collects the findings, and the error that best explains the tasks without an answer.
func gather(tasks []*task) (Result, error) {
	result := Result{}
	var failed *task
	for _, t := range tasks {
		if result.Total += t.batch.Size(); t.err == nil {
			result.Reviewed += t.batch.Size()
			result.Findings = append(result.Findings, t.review.Findings...)
		} else if failed == nil || chat.KindOf(t.err) == chat.Fatal && chat.KindOf(failed.err) != chat.Fatal {
			failed = t
		}
	}
	switch {
	case failed == nil:
		return result, nil
	case result.Reviewed == 0:
		return result, failed.err
	}
	return result, fmt.Errorf("%d of %d hunks are not reviewed (findings on the others are saved); at %s: %w",
		result.Total-result.Reviewed, result.Total, where(failed.batch), failed.err)
}

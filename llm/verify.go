package llm

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"unicode"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/llm/internal/answer"
	"ripple/llm/internal/ground"
	"ripple/llm/internal/prompt"
)

// ground holds a task's findings to the code, and drops those that an earlier task has made.
func (r *run) ground(t *task, seen []finding.Finding) []finding.Finding {
	checker := ground.Checker{Files: r.files, Changed: r.change.Files}
	shown := []string{t.batch.Units[0].File.Path}
	for _, piece := range t.prompt.Pieces {
		shown = append(shown, piece.File)
	}
	var findings []finding.Finding
	for _, f := range t.review.Findings {
		if f = checker.Check(f, shown); f.State == finding.Dismissed {
			r.faults.Add(1)
		}
		findings = append(findings, f)
	}
	var fresh []finding.Finding
	for _, f := range ground.Merge(findings) {
		if i := slices.IndexFunc(r.job.Rejected, func(rejected finding.Finding) bool { return ground.Echoes(f, rejected) }); i >= 0 {
			f = r.job.Rejected[i]
		}
		if !slices.ContainsFunc(slices.Concat(seen, fresh), func(other finding.Finding) bool { return ground.Duplicate(f, other) }) {
			fresh = append(fresh, f)
		}
	}
	return fresh
}

// verifyAll gives each open finding of a task its second pass.
func (r *run) verifyAll(ctx context.Context, m *model, t *task, tasks []*task) {
	var verifying sync.WaitGroup
	for i := range t.review.Findings {
		f := &t.review.Findings[i]
		if f.State != finding.Open {
			continue
		}
		r.noteMissingImports(ctx, f)
		batch := t.batch
		if home := slices.IndexFunc(tasks, func(t *task) bool { return t.batch.Covers(f.Side, f.File, f.Line) }); home >= 0 {
			batch = tasks[home].batch
		} else {
			f.Evidence = []finding.Evidence{causeOf(*f, batch)}
		}
		if r.settings.Verify {
			verifying.Go(func() { r.verify(ctx, m, batch, f) })
		}
	}
	verifying.Wait()
}

// causeOf returns the hunk that most likely leads to a finding outside the change: the one that has most of its words.
func causeOf(f finding.Finding, batch prompt.Batch) finding.Evidence {
	words := strings.FieldsFunc(f.Quote+" "+f.Title, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) })
	shared := func(u prompt.Unit) (letters int) {
		for _, word := range words {
			if slices.ContainsFunc(u.Hunk.Lines, func(l change.Line) bool { return strings.Contains(l.Text, word) }) {
				letters += len(word)
			}
		}
		return letters
	}
	unit := slices.MaxFunc(batch.Units, func(a, b prompt.Unit) int { return shared(a) - shared(b) })
	side, line := unit.Place()
	return finding.Evidence{File: unit.File.PathOn(side), Line: line, Side: side, Note: "the change that leads here"}
}

// verify confirms or dismisses a finding. Whatever goes wrong, the finding stays, unverified.
func (r *run) verify(ctx context.Context, m *model, batch prompt.Batch, f *finding.Finding) {
	reply, err := r.askVerdict(ctx, m, batch, *f)
	if err != nil {
		f.Reason = "The second pass failed."
		r.minorErr.CompareAndSwap(nil, &err)
		if ctx.Err() == nil {
			r.about(batch)(Event{Kind: Warning, Text: "a finding stays unverified: " + err.Error()})
		}
		return
	}
	switch verdict, reason := answer.ParseVerdict(reply); verdict {
	case answer.Confirmed:
		f.Unverified, f.Reason = false, reason
	case answer.Dismissed:
		r.refuted.Store(true)
		f.State, f.Unverified, f.Reason = finding.Dismissed, false, cmp.Or(reason, "The second pass found it false.")
	case answer.Unclear:
		f.Reason = cmp.Or(reason, "The second pass gave no clear verdict.")
	}
}

func (r *run) askVerdict(ctx context.Context, m *model, batch prompt.Batch, f finding.Finding) (string, error) {
	rejected := slices.DeleteFunc(slices.Clone(r.job.Rejected), func(other finding.Finding) bool { return !ground.Overlap(f, other) })
	p, err := r.prompts.Verify(ctx, r.request(batch, &f), rejected)
	if err != nil {
		return "", err
	}
	r.about(batch)(Event{Kind: Progress, Text: "verifying: " + f.Title})
	reply, err := r.newExchange(m, p, answer.VerdictSchema, func(string) error { return nil }).answer(ctx)
	return reply.Message.Text, err
}

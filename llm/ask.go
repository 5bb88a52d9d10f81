package llm

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"ripple/internal/data/finding"
	"ripple/llm/internal/answer"
	"ripple/llm/internal/cache"
	"ripple/llm/internal/chat"
	"ripple/llm/internal/prompt"
)

// Question is a follow-up question on a hunk or a finding.
type Question struct {
	Text string
	// Finding is what the question is about, or nil for the job's hunk itself.
	Finding *finding.Finding
	// Earlier holds the conversation so far, oldest first.
	Earlier []Exchange
}

// Exchange is a question with its answer.
type Exchange struct {
	Question, Answer string
}

// Ask puts a question about the job's hunk, and returns the answer, which also streams as [Text] events.
// For a question on a finding, the job need name no hunk.
func (r *Reviewer) Ask(ctx context.Context, job Job, q Question) (string, Usage, error) {
	m, err := r.model()
	if err != nil {
		return "", Usage{}, err
	}
	if strings.TrimSpace(q.Text) == "" {
		return "", Usage{}, errors.New("the question is empty; type one")
	}
	if q.Finding != nil && job.File == nil {
		job.File = r.files.Changed(q.Finding.Side, q.Finding.File)
	}
	run := r.start(job)
	if q.Finding != nil && run.files.Conceals(*q.Finding) {
		return "", Usage{}, cmp.Or(r.files.Err(), errors.New("this finding is about a file that is withheld from models; ask about another"))
	}
	batch, err := run.subject(ctx, q.Finding)
	if err != nil {
		return "", Usage{}, err
	}
	run.warnIfRemote(ctx, m)
	p, err := run.prompts.Ask(ctx, run.request(batch, q.Finding))
	if err != nil {
		return "", Usage{}, err
	}
	t := run.newExchange(m, p, "", notEmpty)
	t.offerTools()
	t.request.Messages = r.dialogue(p.User, q)
	for _, message := range t.request.Messages { // with their line numbers, which an answer in prose cites
		t.key = cache.Key(t.key, message.Text)
	}
	reply, err := t.answer(ctx)
	return answer.WithoutThoughts(reply.Message.Text), run.total(), err
}

func notEmpty(reply string) error {
	if answer.WithoutThoughts(reply) == "" {
		return errors.New("it is empty")
	}
	return nil
}

// subject returns the batch that shows a finding or its cause, and else the job's first.
func (r *run) subject(ctx context.Context, f *finding.Finding) (prompt.Batch, error) {
	var places []finding.Evidence
	if f != nil {
		places = append([]finding.Evidence{{File: f.File, Line: f.Line, Side: f.Side}}, f.Evidence...)
	}
	for _, place := range places {
		if r.job.File == nil {
			r.job.File = r.files.Changed(place.Side, place.File)
		}
	}
	batches, _, err := r.batches(ctx)
	if err != nil {
		return prompt.Batch{}, err
	} else if len(batches) == 0 {
		return prompt.Batch{}, errors.New("there is no hunk to ask about; choose one")
	}
	for _, place := range places {
		if i := slices.IndexFunc(batches, func(b prompt.Batch) bool { return b.Covers(place.Side, place.File, place.Line) }); i >= 0 {
			return batches[i], nil
		}
	}
	return batches[0], nil
}

func (r *Reviewer) dialogue(context string, q Question) []chat.Message {
	const remembered = 6 // exchanges
	var messages []chat.Message
	for _, e := range q.Earlier[max(len(q.Earlier)-remembered, 0):] {
		messages = append(messages,
			chat.Message{Role: chat.User, Text: r.files.Prose(e.Question)}, chat.Message{Role: chat.Assistant, Text: r.files.Prose(e.Answer)})
	}
	messages = append(messages, chat.Message{Role: chat.User, Text: r.files.Prose(q.Text)})
	messages[0].Text = context + "\n\n## Question\n" + messages[0].Text
	return messages
}

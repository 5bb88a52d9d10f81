package llm

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/data/finding"
	"ripple/llm/internal/answer"
	"ripple/llm/internal/prompt"
	"ripple/llm/tokens"
)

// summarise gives the verdict on the whole job. When the model cannot, the riskiest chapter's verdict stands in.
func (r *run) summarise(ctx context.Context, m *model, tasks []*task) (summary string, score int) {
	if len(tasks) == 0 {
		return "There is nothing for a model to review.", 0
	}
	riskiest := slices.MaxFunc(tasks, func(a, b *task) int { return a.review.Score - b.review.Score }).review
	if !slices.ContainsFunc(tasks, func(t *task) bool { return t.review.Summary != riskiest.Summary }) {
		return riskiest.Summary, riskiest.Score
	}
	r.emit(Event{Kind: Progress, Text: "summing up"})
	parts := make([]string, len(tasks))
	for i, t := range tasks {
		parts[i] = account(t.batch.Units[0].File.Path, t.review)
	}
	whole, err := r.reduce(ctx, m, parts)
	if err != nil {
		r.emit(Event{Kind: Warning, Text: "the summary covers only the riskiest chapter: " + err.Error()})
		r.minorErr.CompareAndSwap(nil, &err)
		whole = riskiest
	}
	return whole.Summary, whole.Score
}

// reduce sums up the parts, in as many rounds as the budget makes necessary.
func (r *run) reduce(ctx context.Context, m *model, parts []string) (answer.Review, error) {
	room := r.settings.Budget - tokens.Count(prompt.SummaryInstructions)
	for {
		n := min(max(tokens.Fit(parts, room), 2), len(parts))
		text := r.files.Prose(strings.Join(parts[:n], "\n"))
		p := prompt.Prompt{System: prompt.SummaryInstructions, User: text, Fingerprint: prompt.SummaryInstructions + text}
		var whole answer.Review
		_, err := r.newExchange(m, p, answer.ReviewSchema, func(text string) (err error) {
			if whole, err = answer.ParseReview(text); err == nil && whole.Summary == "" {
				return errors.New(`its "summary" is empty`)
			}
			return err
		}).answer(ctx)
		if err != nil || n == len(parts) {
			return whole, err
		}
		whole.Findings = nil
		parts = append(parts[n:], account("several files", whole))
	}
}

func account(subject string, review answer.Review) string {
	const mostWords = 120
	words := strings.Fields(review.Summary)
	text := fmt.Sprintf("%s, score %d: %s", subject, review.Score, strings.Join(words[:min(len(words), mostWords)], " "))
	for _, f := range review.Findings {
		if f.State == finding.Open {
			text += fmt.Sprintf("\n- %s: %s", f.Severity, f.Title)
		} else {
			text += "\n- found false, so leave it out of summary and score: " + f.Title
		}
	}
	return text
}

package llm

import (
	"context"
	"fmt"
	"strings"

	"ripple/llm/internal/answer"
	"ripple/llm/internal/prompt"
)

// Match has the model judge which of the expected statements each made one agrees with. It returns an index for each, or -1.
func (r *Reviewer) Match(ctx context.Context, expected, made []string) (matches []int, err error) {
	m, err := r.model()
	if err != nil {
		return nil, err
	}
	text := r.files.Prose(numbered("## Known statements", expected) + "\n" + numbered("## New statements", made))
	p := prompt.Prompt{System: prompt.MatchInstructions, User: text, Fingerprint: prompt.MatchInstructions + text}
	_, err = r.start(Job{}).newExchange(m, p, answer.MatchSchema, func(reply string) (err error) {
		matches, err = answer.ParseMatches(reply, len(expected), len(made))
		return err
	}).answer(ctx)
	return matches, err
}

func numbered(heading string, statements []string) string {
	for i, statement := range statements {
		heading += fmt.Sprintf("\n%d. %s", i+1, strings.Join(strings.Fields(statement), " "))
	}
	return heading + "\n"
}

package llm

import (
	"context"
	"fmt"

	"ripple/llm/internal/chat"
)

// CheckModel sends the chat model one small request, with no code in it, and says how it went.
func (r *Reviewer) CheckModel(ctx context.Context) (string, error) {
	m, err := r.model()
	if err != nil {
		return "", err
	}
	hello := chat.Request{System: "You test a connection.", Messages: []chat.Message{{Role: chat.User, Text: "Answer with the one word OK."}}}
	if _, err := m.Send(ctx, hello, func(string) {}); err != nil && chat.KindOf(err) != chat.CutOff {
		return "", err
	}
	if m.target.Address == "" {
		return "the command answers", nil
	}
	report := fmt.Sprintf("%s answers at %s", r.settings.Model.Name, m.target.Address)
	if remote := m.target.RemoteHost(ctx, limits(r.settings)); remote != "" {
		report += ", which passes your code on to " + remote
	}
	return report, nil
}

// CheckEmbeddings has the embedding model embed one word, and says how it went. With none named it returns "".
func (r *Reviewer) CheckEmbeddings(ctx context.Context) (string, error) {
	if r.tools.Index.Embeddings == nil {
		return "", nil
	}
	e, err := r.tools.Index.Embeddings()
	if err != nil {
		return "", err
	}
	vectors, err := e.Model.Embed(ctx, []string{"ripple"})
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s gives %d dimensions", e.Name, len(vectors[0])), nil
}

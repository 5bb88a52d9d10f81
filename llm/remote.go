package llm

import (
	"context"
	"fmt"

	"ripple/llm/internal/provider"
)

// warnIfRemote names a model that seems local but runs elsewhere, as Ollama's cloud models do.
// It comes before any request that holds code, and sends none.
func (r *run) warnIfRemote(ctx context.Context, m *model) {
	targets := []provider.Target{m.target}
	if embedding, err := provider.Resolve(r.settings.EmbeddingEndpoint(), ""); err == nil {
		targets = append(targets, embedding)
	}
	for _, target := range targets {
		if host := target.RemoteHost(ctx, limits(r.settings)); host != "" {
			r.emit(Event{Kind: Warning, Remote: host, Text: fmt.Sprintf("%s is a remote model: your code goes on to %s", target.Model, host)})
		}
	}
}

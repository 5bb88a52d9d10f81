package llm

import (
	"context"

	"ripple/internal/data/settings"
	"ripple/llm/internal/provider"
)

// Choice is a provider or an agent that the user could name as the model.
type Choice = provider.Choice

// Choices lists what a user with no model could choose. It sends nothing.
func Choices(current settings.Endpoint) []Choice { return provider.Choices(current) }

// ModelsOf returns names to offer for a provider. Only Ollama is asked, for the models that it has.
func ModelsOf(ctx context.Context, current settings.Endpoint, name string) ([]string, error) {
	current.Rename(name + "/any")
	target, err := provider.Resolve(current, "RIPPLE_")
	if err != nil {
		return nil, err
	}
	return target.Models(ctx)
}

// CheckName returns nil if a model could be used with the address and the key that are set. It sends nothing.
func CheckName(current settings.Endpoint, name string) error {
	current.Rename(name)
	_, err := provider.Resolve(current, "RIPPLE_")
	return err
}

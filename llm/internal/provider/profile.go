package provider

import (
	"cmp"
	"slices"
	"strings"

	"ripple/llm/internal/chat"
)

// profile is what ripple knows of a provider before it sends anything.
type profile struct {
	name string
	// address is the provider's own, if it has one. Its other clients read another from addressVariable.
	address, addressVariable string
	// keyVariables are where its other clients look for a key, in order.
	keyVariables []string
	// basePath cuts the part that a request adds from a pasted address.
	basePath func(path string) string
	connect  func(*wire, Limits) chat.Model
	// examples lists models to offer in the set-up, with spaces between them.
	examples string
}

// profiles lists the providers that are reached over HTTP. The one other is "command".
var profiles = []profile{
	{
		name: "openai", address: "https://api.openai.com/v1", addressVariable: "OPENAI_BASE_URL", keyVariables: []string{"OPENAI_API_KEY"},
		basePath: openAIPath, connect: connectOpenAI, examples: "gpt-6.2-sol gpt-6.2-astra",
	},
	{
		name: "anthropic", address: "https://api.anthropic.com", addressVariable: "ANTHROPIC_BASE_URL", keyVariables: []string{"ANTHROPIC_API_KEY"},
		basePath: rootPath, connect: newAnthropic, examples: "claude-sonnet-5-6 claude-opus-5-6",
	},
	{
		name: "gemini", address: "https://generativelanguage.googleapis.com/v1beta/openai", keyVariables: []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"},
		basePath: openAIPath, connect: newCompletions, examples: "gemini-3.8-flash",
	},
	{
		name: "openrouter", address: "https://openrouter.ai/api/v1", keyVariables: []string{"OPENROUTER_API_KEY"},
		basePath: openAIPath, connect: newCompletions,
	},
	{
		name: "azure", addressVariable: "AZURE_OPENAI_ENDPOINT", keyVariables: []string{"AZURE_OPENAI_API_KEY"},
		basePath: azurePath, connect: newCompletions,
	},
	{
		name: "ollama", address: "http://127.0.0.1:11434", addressVariable: "OLLAMA_HOST", keyVariables: []string{"OLLAMA_API_KEY"},
		basePath: rootPath, connect: newOllama,
	},
}

// profileOf returns the profile of a provider, or a zero one.
func profileOf(name string) profile {
	if i := slices.IndexFunc(profiles, func(p profile) bool { return p.name == name }); i >= 0 {
		return profiles[i]
	}
	return profile{}
}

func names() (names []string) {
	for _, p := range profiles {
		names = append(names, p.name)
	}
	return append(names, "command")
}

// usualKey returns the key in the provider's own variables.
func (p profile) usualKey() (key string) {
	for _, variable := range p.keyVariables {
		key = cmp.Or(key, getenv(variable))
	}
	return key
}

// connectOpenAI speaks Responses to OpenAI itself, whose models refuse tools with reasoning on Chat Completions.
// Other servers can be relied on only for the latter.
func connectOpenAI(c *wire, limits Limits) chat.Model {
	if c.isProvidersOwn() {
		return newResponses(c, limits)
	}
	return newCompletions(c, limits)
}

func openAIPath(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(path, "/chat/completions"), "/responses")
}

func azurePath(path string) string {
	resource, _, _ := strings.Cut(path, "/openai")
	return resource
}

func rootPath(path string) string { return strings.TrimSuffix(strings.TrimSuffix(path, "/v1"), "/api") }

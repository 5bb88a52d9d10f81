// Package llm reviews a change with a language model: it builds each chapter's context, lets the model fetch more,
// holds the findings to the code and has them checked a second time.
//
// Invariant: nothing is sent until the user has named a model, all code passes the privacy policy first,
// and a request that failed is an error, never a review with no findings.
package llm

import (
	"errors"
	"sync"

	"ripple/graph"
	"ripple/internal/data/change"
	"ripple/internal/data/settings"
	"ripple/internal/data/symbol"
	"ripple/llm/internal/cache"
	"ripple/llm/internal/chat"
	"ripple/llm/internal/evidence"
	"ripple/llm/internal/privacy"
	"ripple/llm/internal/prompt"
	"ripple/llm/internal/provider"
	"ripple/llm/internal/retrieve"
	"ripple/llm/internal/source"
	"ripple/llm/internal/tools"
)

// ErrNoModel is the error of everything that needs a model when none is named.
var ErrNoModel = errors.New("no model is named; set RIPPLE_MODEL to PROVIDER/NAME, such as ollama/qwen3-coder or openai/gpt-5, or pass --model")

// Mode says where a hunk's context comes from. The empty Mode is the one in the settings.
type Mode = prompt.Mode

// Modes lists the context modes: the hunk alone, with what the graph finds, with similar code, and with both.
func Modes() []Mode { return []Mode{prompt.Diff, prompt.Graph, prompt.RAG, prompt.GraphRAG} }

// Prompt is the exact text of one request, with the places of the code that it holds.
type Prompt = prompt.Prompt

// Usage counts tokens and requests.
type Usage = chat.Usage

// Reviewer reviews one change. It is safe for concurrent use, and costs nothing until it is used.
type Reviewer struct {
	change   *change.Change
	settings *settings.Review
	files    *source.Files
	prompts  *prompt.Builder
	answers  cache.Cache
	tools    tools.Box
	model    func() (*model, error)
}

// model is the user's chat model, with the limit on its requests.
type model struct {
	target provider.Target
	chat.Model
	slots chan struct{}
}

// New returns a reviewer of c. It asks for the analysis only when it needs the graph.
// Answers and embeddings are kept below cacheDir, unless that is "".
func New(c *change.Change, analysis func() *graph.Analysis, options *settings.Review, cacheDir string) *Reviewer {
	r := &Reviewer{change: c, settings: options, answers: cache.Open(cacheDir, "answers")}
	r.files = source.New(c, privacy.New(c, options, keys(options)))
	index := &retrieve.Index{Head: c.Head, Files: r.files, Outline: func(path string) []symbol.Symbol {
		outline, _ := analysis().Head.Outline(path)
		return outline
	}}
	if options.Embedding.Name != "" {
		index.Embeddings = sync.OnceValues(func() (*retrieve.Embeddings, error) { return openEmbeddings(options, cacheDir) })
	}
	r.tools = tools.Box{Change: c, Analysis: analysis, Index: index}
	r.model = sync.OnceValues(func() (*model, error) { return openModel(options) })
	return r.reading(r.files)
}

// reading returns a reviewer whose prompts and tools read the given files.
func (r Reviewer) reading(files *source.Files) *Reviewer {
	r.files, r.tools.Files = files, files
	r.prompts = &prompt.Builder{
		Change: r.change, Files: files, Analysis: r.tools.Analysis, Index: r.tools.Index, Budget: r.settings.Budget, RulesFile: r.settings.Rules,
		Evidence: &evidence.Finder{Files: files, Analysis: r.tools.Analysis},
	}
	return &r
}

// Ready returns nil when a model is named and its settings are complete. It sends nothing.
func (r *Reviewer) Ready() error {
	_, err := r.model()
	return err
}

func openModel(options *settings.Review) (*model, error) {
	if options.Model.Name == "" {
		return nil, ErrNoModel
	}
	target, err := provider.Resolve(options.Model, "RIPPLE_")
	if err != nil {
		return nil, err
	}
	return &model{target, target.Chat(limits(options)), make(chan struct{}, options.Parallel)}, nil
}

func openEmbeddings(options *settings.Review, cacheDir string) (*retrieve.Embeddings, error) {
	target, err := provider.Resolve(options.EmbeddingEndpoint(), "RIPPLE_EMBEDDING_")
	if err != nil {
		return nil, err
	}
	embedder, err := target.Embedder(limits(options))
	return &retrieve.Embeddings{Model: embedder, Name: target.Model + " at " + target.Address, Cache: cache.Open(cacheDir, "embeddings")}, err
}

func limits(options *settings.Review) provider.Limits {
	const toolDescriptions = 1000 // tokens
	return provider.Limits{Silence: options.Timeout, Prompt: options.Budget + toolBudget(options) + toolDescriptions, Reply: options.ReplyTokens}
}

// keys returns the keys in use, so that they are redacted wherever they turn up.
func keys(options *settings.Review) []string {
	keys := []string{options.Model.APIKey, options.Embedding.APIKey}
	for _, endpoint := range []settings.Endpoint{options.Model, options.Embedding} {
		target, _ := provider.Resolve(endpoint, "") // one that does not resolve is never used
		keys = append(keys, target.Key)
	}
	return keys
}

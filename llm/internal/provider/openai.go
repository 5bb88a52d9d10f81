package provider

import (
	"context"
	"fmt"
	"net/url"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"ripple/llm/internal/chat"
)

// openAI is what OpenAI's two protocols share: the SDK's options, and embeddings.
type openAI struct {
	*wire
	options []option.RequestOption
	// replyTokens is 0 unless the user set a limit. A reasoning model would spend any default on thought.
	replyTokens int64
}

func newOpenAI(c *wire, limits Limits) openAI {
	// The services are made one by one: openai.NewClient would add keys and headers from the environment.
	options := []option.RequestOption{option.WithHTTPClient(c), option.WithMaxRetries(0)}
	switch {
	case c.Provider != "azure":
		options = append(options, option.WithBaseURL(c.Address+"/"), option.WithAPIKey(c.Key))
	case c.apiVersion == "":
		options = append(options, option.WithBaseURL(c.Address+"/openai/v1/"), option.WithAPIKey(c.Key), option.WithHeader("Api-Key", c.Key))
	default:
		options = append(options, option.WithBaseURL(c.Address+"/openai/deployments/"+url.PathEscape(c.Model)+"/"),
			option.WithQuery("api-version", c.apiVersion), option.WithHeader("Api-Key", c.Key))
	}
	return openAI{c, options, int64(limits.Reply)}
}

// Embed implements [chat.Embedder].
func (o openAI) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	service := openai.NewEmbeddingService(o.options...)
	response, err := service.New(ctx, openai.EmbeddingNewParams{Model: o.Model, Input: openai.EmbeddingNewParamsInputUnion{OfArrayOfStrings: texts}})
	if err != nil {
		return nil, o.broken(ctx, err)
	}
	vectors := make([][]float32, len(response.Data))
	for i, item := range response.Data {
		if item.JSON.Index.Valid() && item.Index >= 0 && int(item.Index) < len(vectors) {
			i = int(item.Index)
		}
		for _, x := range item.Embedding {
			vectors[i] = append(vectors[i], float32(x))
		}
	}
	return vectors, o.checkVectors(vectors, len(texts))
}

func (t Target) checkVectors(vectors [][]float32, want int) error {
	good := 0
	for _, v := range vectors {
		if len(v) > 0 && len(v) == len(vectors[0]) {
			good++
		}
	}
	if good == want && len(vectors) == want {
		return nil
	}
	return &chat.Fault{
		Kind:   chat.Fatal,
		Cause:  fmt.Sprintf("%s gave %d embeddings for %d texts", t.Address, good, want),
		Remedy: "check that " + t.prefix + "MODEL names an embedding model",
	}
}

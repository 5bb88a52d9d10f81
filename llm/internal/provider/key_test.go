package provider

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ripple/internal/app/config"
)

func TestAKeyGoesOnlyWhereItWasSetFor(t *testing.T) {
	const (
		a, b = "https://a.example/v1", "https://b.example/v1"
		file = "model = 'openai/m'\nbase_url = '" + a + "'\napi_key = 'k'"
		env  = "RIPPLE_MODEL=openai/m RIPPLE_BASE_URL=" + a + " RIPPLE_API_KEY=k"
	)
	for name, c := range map[string]struct{ file, env, flags, chat, embedding string }{
		"all in the file":              {file: file, chat: "k"},
		"model in file, key outside":   {file: "model = 'openai/m'", env: "RIPPLE_API_KEY=k", chat: "k"},
		"only the key is no flag":      {env: "RIPPLE_API_KEY=k", flags: "model=openai/m base-url=" + b, chat: "k"},
		"another model, same provider": {env: env, flags: "model=OpenAI/n", chat: "k"},
		"the address spelt otherwise":  {env: env, flags: "base-url=a.example/v1/", chat: "k"},
		"an address with its own key":  {file: file, env: "RIPPLE_BASE_URL=" + b + " RIPPLE_API_KEY=new", chat: "new"},
		"address and key, no model":    {file: "model = 'ollama/m'", env: "RIPPLE_BASE_URL=" + b + " RIPPLE_API_KEY=k", flags: "model=openai/m", chat: "k"},
		"Azure's address by flag":      {env: "RIPPLE_MODEL=azure/m RIPPLE_API_KEY=k", flags: "base-url=" + b, chat: "k"},
		"another provider by flag":     {env: env + " ANTHROPIC_API_KEY=own", flags: "model=anthropic/m", chat: "own"},
		"the key of the file's model":  {file: "model = 'openai/m'", env: "RIPPLE_API_KEY=k", flags: "model=ollama/m"},
		"another address by flag":      {env: env, flags: "base-url=" + b},
		"another address by variable":  {file: file, env: "RIPPLE_BASE_URL=" + b},
		"away from the provider's own": {env: "RIPPLE_MODEL=openai/m RIPPLE_API_KEY=k", flags: "base-url=" + b},

		"usual key":                    {env: "OPENAI_API_KEY=k", flags: "model=openai/m", chat: "k"},
		"usual key, usual address":     {env: "OPENAI_API_KEY=k OPENAI_BASE_URL=" + a, flags: "model=openai/m", chat: "k"},
		"usual key, local proxy":       {env: "OPENAI_API_KEY=k", flags: "model=openai/m base-url=localhost:1/v1", chat: "k"},
		"usual key, another company":   {env: "OPENAI_API_KEY=k", flags: "model=openai/m base-url=" + b},
		"usual key, set for elsewhere": {env: "OPENAI_API_KEY=k OPENAI_BASE_URL=" + a, flags: "model=openai/m base-url=localhost:1/v1"},
		"usual key, another proxy":     {env: "OPENAI_API_KEY=k RIPPLE_BASE_URL=localhost:2/v1", flags: "model=openai/m base-url=localhost:1/v1"},

		"embeddings beside the model":  {env: env + " RIPPLE_EMBEDDING_MODEL=openai/e", chat: "k", embedding: "k"},
		"embeddings elsewhere":         {env: env + " RIPPLE_EMBEDDING_MODEL=openai/e RIPPLE_EMBEDDING_BASE_URL=" + b, chat: "k"},
		"embeddings moved by a flag":   {env: env + " RIPPLE_EMBEDDING_MODEL=openai/e RIPPLE_EMBEDDING_API_KEY=e", flags: "base-url=" + b},
		"embeddings left by the model": {env: env + " RIPPLE_EMBEDDING_MODEL=openai/e RIPPLE_EMBEDDING_API_KEY=e", flags: "model=ollama/m"},
		"embeddings and a stray key":   {env: "RIPPLE_API_KEY=k RIPPLE_EMBEDDING_MODEL=openai/e"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("XDG_CONFIG_HOME", t.TempDir())
			_ = os.MkdirAll(filepath.Dir(config.UserFile()), 0o700) // the write fails if this does
			if err := os.WriteFile(config.UserFile(), []byte(c.file), 0o600); err != nil {
				t.Fatal(err)
			}
			for pair := range strings.FieldsSeq(c.env) {
				name, value, _ := strings.Cut(pair, "=")
				t.Setenv(name, value)
			}
			settings, err := config.Load("", nil)
			for pair := range strings.FieldsSeq(c.flags) {
				if name, value, _ := strings.Cut(pair, "="); err == nil {
					err = settings.Set(name, value, "--"+name)
				}
			}
			if err != nil {
				t.Fatal(err)
			}
			chat, _ := Resolve(settings.Model, "RIPPLE_")
			embedding, _ := Resolve(settings.EmbeddingEndpoint(), "RIPPLE_EMBEDDING_")
			if chat.Key != c.chat || embedding.Key != c.embedding {
				t.Errorf("%q goes to %s, and %q to %s", chat.Key, chat.Address, embedding.Key, embedding.Address)
			}
		})
	}
}

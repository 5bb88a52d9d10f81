package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"ripple/internal/data/change"
	"ripple/internal/data/settings"
)

// load writes files below a fresh folder, which holds the repository "repo" and the user's "ripple".
func load(t *testing.T, files map[string]string, environment ...string) (*Config, error) {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", dir)
	for _, s := range Default().table() {
		if s.variable != "" {
			t.Setenv(s.variable, "")
		}
	}
	for _, pair := range environment {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	base := change.Memory{}
	if src, ok := files[team]; ok {
		base[TeamFile] = src
	}
	return Load(filepath.Join(dir, "repo"), base)
}

const (
	user = "ripple/config.toml"
	team = "repo/.ripple.toml"
)

func TestEveryWayOfSavingReadsAlike(t *testing.T) {
	const plain = "model = \"openai/x\"\nbase-url = 'http://localhost/v1'\nbudget = \"2000\"\ntimeout = 30\n[keys]\nfinding.accept = \"A\"\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	for name, src := range map[string]string{
		"plain": plain, "BOM": "\ufeff" + plain, "CRLF": strings.ReplaceAll(plain, "\n", "\r\n"), "UTF-16": utf16,
		"no-break spaces": strings.ReplaceAll(plain, " ", "\u00a0"), "Latin-1 comment": "# caf\xe9\n" + plain,
	} {
		c, err := load(t, map[string]string{user: src})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if c.Model != (settings.Endpoint{Name: "openai/x", BaseURL: "http://localhost/v1", KeyIsTied: true, KeyURL: "http://localhost/v1"}) || c.Budget != 2000 ||
			c.Timeout != 30*time.Second || !reflect.DeepEqual(c.Keys, map[string][]string{"finding.accept": {"A"}}) {
			t.Errorf("%s: got %+v", name, c)
		}
	}
}

func TestErrorsNameTheLineAndTheRemedy(t *testing.T) {
	for src, want := range map[string]string{
		"\n\nmodell = 'x'":          `config.toml:3: no setting named "modell"; did you mean "model"?`,
		"url = 'x'":                 `did you mean "base_url"?`,
		"[key]\nquit = 'q'":         `config.toml:2: no setting named "key.quit"; did you mean the table [keys]?`,
		"[review]\nbudget = 1":      `did you mean "budget", above any [table]?`,
		"[keys]\nmodel = 'a/b'":     `config.toml:2: "model" is a setting, not an action`,
		"zzz = 1":                   "the settings are model, ",
		"#\nbudget = 'lots'":        "config.toml:2: budget takes a whole number",
		"context = 'all'":           "context is one of diff, graph, rag, graph+rag",
		"model = “x”":               "config.toml:1: these quotes are curly",
		"\napi_key = sk-hidden":     `config.toml:2: `,
		"theme = 'a'\ntheme = 'b'":  "config.toml:2: ",
		`model = "command/C:\llm"`:  "single quotes",
		"keys = { quit = [1] }":     "config.toml:1: keys.quit takes a list of text",
		strings.Repeat("#", 300000): "too large",
	} {
		_, err := load(t, map[string]string{user: src})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hidden") {
			t.Errorf("%.40q: got %v, want %q", src, err, want)
		}
	}
}

func TestARepositoryCannotChooseWhereCodeGoes(t *testing.T) {
	c, err := load(t, map[string]string{team: `
model = "command/run-me"
Base-URL = "http://localhost:1"
api_key = "hidden"
embedding_model = "openai/e"
command = "run-me"
budget = 900
[keys]
post = "j"
`})
	if err != nil {
		t.Fatal(err)
	}
	if c.Model != (settings.Endpoint{}) || c.Embedding != (settings.Endpoint{}) || len(c.Keys) > 0 || c.Budget != 900 {
		t.Errorf("got %+v", c)
	}
	if all := strings.Join(c.Warnings, "\n"); len(c.Warnings) != 6 || !strings.Contains(all, `.ripple.toml:2: "model" is ignored`) || strings.Contains(all, "hidden") {
		t.Errorf("warnings:\n%s", all)
	}
}

func TestLaterSourcesWin(t *testing.T) {
	files := map[string]string{
		team: "budget = 900\ncontext = 'rag'\nnever_send = ['a']",
		user: "budget = 800\nnever_send = 'b'\nmodel = 'openai/x'\napi_key = 'k'\nbase_url = 'u'",
	}
	c, err := load(t, files, "RIPPLE_MODEL=openai/y")
	if err != nil || c.Budget != 800 || c.Context != "rag" || len(c.NeverSend.Patterns) != 1 || c.Model != (settings.Endpoint{Name: "openai/y", APIKey: "k", BaseURL: "u", KeyIsTied: true, KeyURL: "u"}) {
		t.Errorf("got %+v, %v", c, err)
	}
	c, err = load(t, files, "RIPPLE_MODEL=anthropic/z")
	if err != nil || c.Model != (settings.Endpoint{Name: "anthropic/z", KeyIsTied: true}) {
		t.Errorf("one provider's key must not go to another: got %+v, %v", c.Model, err)
	}
	c, err = load(t, files, "RIPPLE_API_KEY=mine")
	if err != nil || c.Set("model", "azure/z", "--model") != nil || c.Model != (settings.Endpoint{Name: "azure/z"}) {
		t.Errorf("a key that was set for the file's model must not go to a flag's: got %+v, %v", c.Model, err)
	}
}

func TestThemesComeFromTablesAndFiles(t *testing.T) {
	c, err := load(t, map[string]string{
		user:                     "theme = 'mine'\n[themes.mine]\naccent = '#fff'",
		"ripple/themes/sea.toml": "dark = true\n[syntax]\nkeyword = 33",
	})
	want := map[string]map[string]string{"mine": {"accent": "#fff"}, "sea": {"dark": "true", "syntax.keyword": "33"}}
	if err != nil || !reflect.DeepEqual(c.Themes, want) {
		t.Fatalf("got %+v, %v", c, err)
	}
	if err := c.Errorf("themes.sea.syntax.keyword", "bad"); !strings.HasSuffix(err.Error(), "sea.toml:3: bad") {
		t.Errorf("got %v", err)
	}
}

func TestNeverSendIsNeverIgnoredInSilence(t *testing.T) {
	for _, file := range []string{user, team} {
		for _, src := range []string{"[keys]\nnever_send = ['a']", "[themes.mine]\nnever-send = 'a'", "[model]\nneverSend = ['a']", "never_send = [1]"} {
			if _, err := load(t, map[string]string{file: src}); err == nil || !strings.Contains(err.Error(), "never_send") {
				t.Errorf("%s with %q: got %v", file, src, err)
			}
		}
	}
}

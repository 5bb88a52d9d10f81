package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestASavedModelKeepsTheRestOfTheFile(t *testing.T) {
	const name = `command/claude -p --tools ""`
	for _, before := range []string{"", "# mine\r\ntheme = \"nord\"\r\n[keys]\r\nquit = [\"Q\"]", "\ufeffmodel = \"\"\ntheme = \"nord\"\n"} {
		t.Setenv("XDG_CONFIG_HOME", t.TempDir())
		if before != "" {
			if err := os.MkdirAll(filepath.Dir(UserFile()), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(UserFile(), []byte(before), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if err := Default().SaveModel(name); err != nil {
			t.Fatal(err)
		}
		after, _ := os.ReadFile(UserFile())
		c, err := Load("", nil)
		if err != nil || c.Model.Name != name || !strings.HasSuffix(string(after), strings.TrimPrefix(before, "\ufeff")) {
			t.Errorf("%q became %q: %v", before, after, err)
		}
	}
}

package keys

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestKeysKeepTheirLinesWithAnyLineEnding(t *testing.T) {
	for file, text := range map[string]string{
		"a.yml":        "# a\nmail:\n  host: a\n",
		"a.json":       "{ // a\n\"mail\": {\n\"host\": 1,\n}}\n",
		"a.properties": "# a=1\nmail = a\nmail.host: a \\\n  b = c\n",
	} {
		for _, text := range []string{text, strings.ReplaceAll(text, "\n", "\r\n"), strings.TrimSpace(text)} {
			all, ok := Read(file, []byte(text))
			var got []string
			for _, key := range all {
				got = append(got, fmt.Sprint(key.Path, " ", 1+strings.Count(text[:key.Pos], "\n")))
			}
			if !ok || !slices.Equal(got, []string{"mail 2", "mail.host 3"}) {
				t.Errorf("%q has the keys %q", text, got)
			}
		}
	}
}

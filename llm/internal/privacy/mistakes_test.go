package privacy

import (
	"strings"
	"testing"

	"ripple/internal/data/settings"
)

func TestPatternsThatCannotMeanWhatWasMeant(t *testing.T) {
	for pattern, cause := range map[string]string{
		"a/\nb/": "line break", "a/, b/": "several", "a;b": "several", "a/ b/": "several", "*.sql *.csv": "several", "*.{py,sql}": "braces",
		`private\p.py`: "backslash", `private\*.py`: "backslash", "^private/": "regular expression", "../a": "root", "~/a": "root", "'a/'": "quotes",
		"My Documents/": "", `app/\[id\]/`: "", "**/config/*.yml": "", "!public.yml": "", `a\,b`: "", ".env.*": "", "routes/$id.tsx": "",
	} {
		err := checkForm(settings.NeverSend{Patterns: []string{pattern}})
		if (err == nil) != (cause == "") || err != nil && !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", pattern, err, cause)
		}
	}
}

package config

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// NeverSend is one file's list of gitignore patterns, for the files that no model may see.
type NeverSend struct {
	Patterns []string
	// Place is where the list was written, as FILE:LINE.
	Place string
}

// namesNeverSend reports whether a key is never_send, however it is spelled and under whichever table.
func namesNeverSend(key string) bool {
	return strings.Contains(strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(key)), "neversend")
}

func (n *NeverSend) add(e entry) error {
	if table, _, nested := strings.Cut(e.key, "."); nested {
		return fmt.Errorf("%s: never_send has no effect in the table [%s]; write never_send = [\"a/\", \"b/\"] above any [table]", e.place, table)
	}
	var patterns []string
	if err := appendWords(&patterns)(e.value); err != nil {
		return fmt.Errorf("%s: never_send %w", e.place, err)
	}
	for _, pattern := range patterns {
		n.Patterns = append(n.Patterns, strings.TrimPrefix(strings.TrimSpace(pattern), "./"))
	}
	n.Place = e.place
	return nil
}

// mistake is a form that a gitignore pattern cannot mean as its writer did.
type mistake struct {
	form          *regexp.Regexp
	cause, remedy string
}

var mistakes = sync.OnceValue(func() []mistake {
	const oneEach = `write one pattern to a string, as in ["a/", "b/"]`
	return []mistake{
		// "private\tokens" in double quotes reaches us with a tab in it.
		{regexp.MustCompile(`[\x00-\x1f]`), "holds a line break or another control character", oneEach + ", with / between folders"},
		// "*.{py,sql}"
		{regexp.MustCompile(`(^|[^\\])\{.*\}`), "has braces, which gitignore does not expand", "write each choice as a pattern of its own"},
		// 'private\p.py'. An escape that gitignore needs, as in 'app/\[id\]/', is fine.
		{regexp.MustCompile(`\\([^\[\]{} #!,;|]|$)`), "has a backslash", "write / between folders"},
		// "private/, other/" and "private/ other/", but not "My Documents/"
		{regexp.MustCompile(`[^\\][,;|]|[/*] +\S|[^\\] +[*!/]`), "holds several patterns", oneEach},
		// "^private/.*$"
		{regexp.MustCompile(`^\^|\$$`), "is a regular expression", "write it as in .gitignore, such as private/ or *.sql"},
		// "~/shop/private", "../private" and "C:/shop/private"
		{regexp.MustCompile(`^(~/|[A-Za-z]:/)|(^|/)\.\.(/|$)`), "is no path from the repository's root", "write it as in the root's .gitignore"},
		// "private//a" and "private/./a"
		{regexp.MustCompile(`//|/\./`), "has an empty folder name", "write it as in the root's .gitignore"},
		// "'private/'"
		{regexp.MustCompile(`^["'].*["']$|^\[["']`), "has quotes of its own", oneEach},
	}
})

// Check returns an error that names the first pattern which cannot mean what was meant.
func (n NeverSend) Check() error {
	for _, pattern := range n.Patterns {
		for _, m := range mistakes() {
			if m.form.MatchString(pattern) {
				return n.Errorf(pattern, m.cause, m.remedy)
			}
		}
	}
	return nil
}

// Errorf words what is wrong with one of the patterns.
func (n NeverSend) Errorf(pattern, cause, remedy string) error {
	return fmt.Errorf("%s: the never_send pattern %q %s; %s", n.Place, pattern, cause, remedy)
}

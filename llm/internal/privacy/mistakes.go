package privacy

import (
	"regexp"
	"sync"

	"ripple/internal/data/settings"
)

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
		{regexp.MustCompile(`^(~/|[A-Za-z]:/)|(^|/)\.\.(/|$)`), "is not a path from the repository's root", "write it as in the root's .gitignore"},
		// "private//a" and "private/./a"
		{regexp.MustCompile(`//|/\./`), "has an empty folder name", "write it as in the root's .gitignore"},
		// "'private/'"
		{regexp.MustCompile(`^["'].*["']$|^\[["']`), "has quotes of its own", oneEach},
	}
})

// checkForm returns an error that names the first pattern which cannot mean what was meant.
func checkForm(n settings.NeverSend) error {
	for _, pattern := range n.Patterns {
		for _, m := range mistakes() {
			if m.form.MatchString(pattern) {
				return n.Errorf(pattern, m.cause, m.remedy)
			}
		}
	}
	return nil
}

package privacy

import (
	"fmt"
	"slices"
	"strings"

	"ripple/diff"
	"ripple/internal/data/change"
	"ripple/internal/data/settings"
)

// lists holds the never_send lists in force. Each is matched alone, so that a "!" in one lifts nothing of another.
type lists struct {
	// outside are those that the change did not write: the user's, the base's, the trunk's and the checkout's.
	outside []func(path string) bool
	// proposed is the head's. It holds only for files that the change leaves alone, or a change could hide its own code.
	proposed func(path string) bool
}

func (l *lists) settled(path string) bool {
	return slices.ContainsFunc(l.outside, func(hides func(string) bool) bool { return hides(path) })
}

func readLists(c *change.Change, s *settings.Review) (*lists, error) {
	all, err := s.TeamLists(c)
	if err != nil {
		return nil, fmt.Errorf("nothing is sent: %w", err)
	}
	var matchers []func(string) bool
	for _, list := range append(all, s.NeverSend) {
		if err := check(c, list); err != nil {
			return nil, fmt.Errorf("nothing is sent: %w", err)
		}
		matchers = append(matchers, matcher(c, list.Patterns...))
	}
	return &lists{proposed: matchers[0], outside: matchers[1:]}, nil
}

func matcher(c *change.Change, patterns ...string) func(path string) bool {
	return diff.Ignored(patterns, c.Origins != nil && c.Origins.IgnoresCase())
}

// check refuses a list with a pattern that is malformed, or that misses the files which it was plainly written for.
func check(c *change.Change, list settings.NeverSend) error {
	if err := checkForm(list); err != nil {
		return err
	}
	for _, pattern := range list.Patterns {
		for _, guess := range guesses(pattern) {
			if matchesAny(c, guess.patterns...) && !matchesAny(c, pattern) {
				return list.Errorf(pattern, "matches no file", guess.remedy)
			}
		}
	}
	return nil
}

// guess is what the writer of a valid pattern may have meant by it.
type guess struct {
	patterns []string
	remedy   string
}

func guesses(pattern string) (all []guess) {
	if strings.HasPrefix(pattern, "!") {
		return nil
	}
	if words := strings.Fields(pattern); len(words) > 1 { // "private customers.csv"
		all = append(all, guess{words, `write one pattern to a string, as in ["a/", "b/"]`})
	}
	if escaped := strings.NewReplacer("[", `\[`, "]", `\]`).Replace(pattern); escaped != pattern { // "app/[tenant]/"
		all = append(all, guess{[]string{escaped}, "to match the brackets themselves, write '" + escaped + "'"})
	}
	if strings.HasPrefix(pattern, "#") { // "#drafts/"
		all = append(all, guess{[]string{`\` + pattern}, `# starts a comment, so write '\` + pattern + "'"})
	}
	// "/home/me/shop/private/": it starts at the root of the disk, not of the repository.
	for _, top := range []string{"/home/", "/Users/", "/root/", "/tmp/", "/mnt/", "/var/"} {
		if rest, absolute := strings.CutPrefix(pattern, top); absolute {
			all = append(all, guess{tails(rest), "write the path from the repository's root"})
		}
	}
	return all
}

// tails returns "/b/c" and "/c" for "a/b/c".
func tails(path string) (all []string) {
	for i := range len(path) - 1 {
		if path[i] == '/' {
			all = append(all, path[i:])
		}
	}
	return all
}

func matchesAny(c *change.Change, patterns ...string) bool {
	hides := matcher(c, patterns...)
	return slices.ContainsFunc([]change.Snapshot{c.Head, c.Base}, func(s change.Snapshot) bool {
		entries, _ := s.Entries() // a snapshot that cannot be listed gives no file to send
		return slices.ContainsFunc(entries, func(e change.Entry) bool { return hides(e.Path) })
	})
}

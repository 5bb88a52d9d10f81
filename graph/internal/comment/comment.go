// Package comment finds the comments above definitions.
//
// Invariant: it goes by how a line starts, so it needs no parse and serves every language alike.
package comment

import "strings"

// Is reports whether a line holds nothing but a comment.
func Is(line string) bool {
	line = strings.TrimSpace(line)
	for _, mark := range [...]string{"//", "/*", "*/", "* ", "# ", "#:", "##"} {
		if strings.HasPrefix(line, mark) {
			return true
		}
	}
	return line == "*" || line == "#"
}

// Start returns the first line of the comment directly above a line, or that line if there is none. Lines count from 1.
func Start(lines []string, line int) int {
	for line > 1 && line-2 < len(lines) && Is(lines[line-2]) {
		line--
	}
	return line
}

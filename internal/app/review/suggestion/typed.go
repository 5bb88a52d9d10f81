package suggestion

import (
	"slices"
	"strings"
)

// Fence puts code in a `suggestion` block that nothing inside can close.
func Fence(code string) string {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	return fence + "suggestion\n" + strings.TrimSuffix(code, "\n") + "\n" + fence
}

// Cut takes the first `suggestion` block out of a comment. A block with no code gives "\n", which blanks the lines.
// One that is never closed runs to the end, and one inside another block is only an example.
func Cut(comment string) (rest, code string) {
	lines := strings.Split(comment, "\n")
	for start := 0; start < len(lines); start++ {
		open, language := fenceOf(lines[start])
		if open == "" {
			continue
		}
		end := start + 1
		for end < len(lines) && !closes(open, lines[end]) {
			end++
		}
		isOwn := strings.HasPrefix(lines[start], open) // and not quoted from someone, behind a ">"
		if isOwn && (language == "suggestion" || language == "suggestion:-0+0") {
			if code = strings.Join(lines[start+1:end], "\n"); code == "" || strings.HasSuffix(code, "\n") {
				code += "\n"
			}
			return strings.Join(slices.Delete(lines, start, min(end+1, len(lines))), "\n"), code
		}
		start = end
	}
	return comment, ""
}

func closes(open, line string) bool {
	fence, language := fenceOf(line)
	return strings.HasPrefix(fence, open) && language == ""
}

package truth

import (
	"regexp"
	"strings"
)

// Definition is a definition that some site calls, from the line of its name to its last.
type Definition struct {
	Place
	End int
	// Class is true for a class or its like, whose lines are not the code that a call of it runs.
	Class bool
}

var classHead = regexp.MustCompile(`^[^(=]*\b(class|interface|record|enum)\s+[\w$]`)

// define finds where the definition at a place ends. It reads the indentation alone, which formatted code
// has right in every language, so that no parser of ripple's has a say.
func define(lines []string, at Place) Definition {
	d := Definition{Place: at, End: at.Line}
	if at.Line < 1 || at.Line > len(lines) {
		return d
	}
	head := lines[at.Line-1]
	d.Class = classHead.MatchString(head)
	open := opens(head)
	for n := at.Line + 1; n <= len(lines); n++ {
		line := lines[n-1]
		switch code := strings.TrimSpace(line); {
		case code == "":
		case indent(line) > indent(head):
			d.End = n
		case indent(line) == indent(head) && strings.ContainsAny(code[:1], ")]}>{"):
			d.End, open = n, opens(line)
		case !open: // inside brackets, a label or a string's text may stand further left
			return d
		}
	}
	return d
}

func opens(line string) bool {
	code := strings.TrimSpace(line)
	return strings.HasSuffix(code, "{") || strings.HasSuffix(code, "(") && strings.HasPrefix(code, "func ")
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

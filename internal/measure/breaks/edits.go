package main

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/internal/data/symbol"
)

// edit is one way to break a function. apply returns its file's new text, or "" where the way does not fit.
type edit struct {
	name  string
	apply func(src string, fn symbol.Symbol) string
}

var edits = []edit{{"delete", deleted}, {"rename", renamed}, {"parameter", widened}}

// deleted blanks the function's lines, so that all others keep their numbers.
func deleted(src string, fn symbol.Symbol) string {
	lines := strings.Split(src, "\n")
	clear(lines[fn.Start-1 : fn.End])
	return strings.Join(lines, "\n")
}

func renamed(src string, fn symbol.Symbol) string {
	end := fn.Offset + len(strings.TrimRight(bareName(fn), "?!="))
	return src[:end] + "Anew" + src[end:]
}

// extraParameter spells a required parameter, by a file's extension. JavaScript has no such thing.
var extraParameter = map[string]string{
	".go": "extra0 int", ".ts": "extra0: number", ".tsx": "extra0: number", ".py": "extra0", ".rb": "extra0", ".php": "$extra0",
	".java": "int extra0", ".cs": "int extra0", ".c": "int extra0", ".cc": "int extra0", ".cpp": "int extra0", ".h": "int extra0",
	".hpp": "int extra0", ".rs": "extra0: i32", ".kt": "extra0: Int",
}

var (
	optional   = regexp.MustCompile(`=[^>]|\?\s*[:,)]|\.\.\.|\b(?:vararg|params) |(?:^|,)\s*[*&]+\w*\s*(?:[,:]|$)`)
	keywords   = regexp.MustCompile(`(?:^|,)\s*\*\*`)
	starred    = regexp.MustCompile(`(?:^|,)\s*\*`)
	bareGoType = regexp.MustCompile(`(?:^|,)\s*[^\s,]+\s*,?\s*$`)
)

// widened adds a last parameter. Where others are optional, a call might still have enough arguments,
// so it takes one that only a keyword can fill, or gives up.
func widened(src string, fn symbol.Symbol) string {
	extension := path.Ext(fn.File)
	extra := extraParameter[extension]
	open, end := parameters(src, fn.Offset+len(bareName(fn)))
	if extra == "" || end < 0 {
		return ""
	}
	list := strings.TrimSpace(src[open+1 : end])
	switch {
	case extension == ".py" && keywords.MatchString(list), extension != ".py" && optional.MatchString(list), list == "void":
		return ""
	case extension == ".py" && !starred.MatchString(list) && strings.Contains(list, "="):
		extra = "*, " + extra
	case extension == ".go" && bareGoType.MatchString(list):
		extra = "int"
	}
	if list != "" && !strings.HasSuffix(list, ",") {
		extra = ", " + extra
	}
	return src[:end] + extra + src[end:]
}

// parameters finds the parentheses of the first list after an offset, past any type parameters.
func parameters(src string, from int) (open, end int) {
	var stack []byte
	for at := from; at < len(src); at++ {
		switch c := src[at]; {
		case c == '(' && len(stack) == 0:
			stack, open = append(stack, c), at
		case c == '(' || c == '[' || c == '<' && !slices.Contains(stack, '('):
			stack = append(stack, c)
		case len(stack) == 0 && strings.IndexByte("{;\n:", c) >= 0:
			return 0, -1
		case len(stack) > 0 && (c == ')' || c == ']' || c == '>' && src[at-1] != '=' && stack[len(stack)-1] == '<'):
			if stack = stack[:len(stack)-1]; c == ')' && len(stack) == 0 {
				return open, at
			}
		}
	}
	return 0, -1
}

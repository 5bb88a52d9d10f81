package suggestion

import (
	"path"
	"slices"
	"strings"
)

var fenceLine = pattern("^[ \t>]*(```+|~~~+)[ \t]*([^`]*)$")

// fenceOf returns the fence that a line is, and its language, or "".
func fenceOf(line string) (fence, language string) {
	if !strings.Contains(line, "```") && !strings.Contains(line, "~~~") {
		return "", ""
	}
	if m := fenceLine().FindStringSubmatch(line); m != nil {
		return m[1], strings.TrimSpace(m[2])
	}
	return "", ""
}

func isFence(line string) bool {
	fence, _ := fenceOf(line)
	return fence != ""
}

// openFence returns the fence of the block that is still open after lines, or "".
func openFence(lines []string) (open string) {
	for _, line := range lines {
		switch fence, language := fenceOf(line); {
		case open == "":
			open = fence
		case strings.HasPrefix(fence, open) && language == "":
			open = ""
		}
	}
	return open
}

func (p Place) hasExtension(extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(p.Path)))
}

func (p Place) isMarkdown() bool {
	return p.hasExtension(".md", ".markdown", ".mdx", ".mdc", ".mkd", ".mdown", ".rmd", ".qmd")
}

// unwrap removes the Markdown that was put around code, and leaves what belongs to the file.
func (p Place) unwrap(code []string) []string {
	switch {
	case len(code) == 1 && p.isCodeSpan(code[0]):
		return []string{strings.Trim(code[0], "`")}
	case len(code) > 1 && p.isWrapped(code):
		return code[1 : len(code)-1]
	}
	return code
}

// isCodeSpan tells `use(x)` from a template string such as `a ${b}`, and from a span in a Markdown file.
func (p Place) isCodeSpan(line string) bool {
	spansLine := len(line) > 2 && line[0] == '`' && strings.IndexByte(line[1:], '`') == len(line)-2
	replacesBackticks := strings.HasPrefix(strings.TrimSpace(p.old()[0]), "`")
	return spansLine && !replacesBackticks && !p.isMarkdown() && !strings.Contains(line, "${")
}

// isWrapped reports whether the first and last lines of code are a fence that is not meant for the file.
func (p Place) isWrapped(code []string) bool {
	fence, language := fenceOf(code[0])
	// An indented fence is part of a docstring or a list.
	if fence == "" || !strings.HasPrefix(code[0], fence) || strings.TrimSpace(code[len(code)-1]) != fence {
		return false
	}
	old := append(slices.Clone(trimBlank(p.old())), "")
	oldFence, oldLanguage := fenceOf(old[0])
	switch {
	case language != oldLanguage && slices.Contains([]string{"suggestion", "markdown", "md"}, language):
		return true
	case oldFence != "": // a block replaces a block, so a wrapper would be a second fence
		return len(code) > 2 && isFence(code[1]) && !isFence(old[1])
	case !p.isMarkdown():
		return true
	}
	// A reworded paragraph or heading is not meant to become a block of code.
	isHeading := strings.HasPrefix(old[0], "#") && strings.HasPrefix(code[1], "#")
	if (language == "" || language == "text") && (isSentence(code[1]) || isHeading) {
		return true
	}
	// Otherwise a block may replace a paragraph, but it cannot stand inside another.
	around := openFence(p.above())
	return around != "" && strings.HasPrefix(fence, around)
}

// checkFences keeps the blocks of a Markdown file, a docstring or a string whole.
func (p Place) checkFences(code []string) error {
	old := trimBlank(p.old())
	if !slices.ContainsFunc(p.Lines, isFence) && !p.isMarkdown() {
		return nil
	}
	hadFence := slices.ContainsFunc(old, isFence)
	strips := hadFence && !slices.ContainsFunc(code, isFence) && (p.isMarkdown() || isFence(old[0]))
	wasClosed := openFence(p.Lines) == ""
	before, after := openFence(p.Lines[:p.Last]), openFence(slices.Concat(p.above(), code))
	unbalances := (before == "") != (after == "")
	// A stray fence is rightly removed from a file that it leaves unbalanced.
	if wasClosed && (strips || unbalances) {
		return errFences
	}
	return nil
}

package export

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"ripple/internal/data/text"
)

// zeroWidthSpace after an @ keeps a name readable, and keeps forges from taking it for a mention.
const zeroWidthSpace = "\u200b"

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var (
	openingFence = pattern("^( *)(```+|~~~+) *([^`]*)$")
	languageName = pattern(`^[a-zA-Z0-9+#_-]{1,20}$`)
	// lineMarkup starts a line that acts on more than itself: a quick action, a table's or a heading's rule,
	// GitLab's block quote, display maths.
	lineMarkup = pattern(`^[\s>]*(/|>>>|\$\$|[-:|=][-:|= \t]*$)`)
	// inlineMarkup is what could mention, embed, hide or swallow. A plain web link is matched so as to keep it.
	inlineMarkup = pattern("\\]\\(https?://[^\\s()<>@`\\\\]+\\)|\\][(:]|<?!\\[|@|<[a-zA-Z/!?]|&#?\\w+;|~~~+|`|\\\\")
)

// fenced puts code in a block whose fence nothing inside can close.
func fenced(info, code string) string {
	code = text.Block(code)
	fence := strings.Repeat("`", max(3, longestBackticks(code)+1))
	return fence + info + "\n" + code + "\n" + fence
}

// span puts s in a code span that nothing inside can close.
func span(s string) string {
	s = text.Line(s)
	ticks := strings.Repeat("`", longestBackticks(s)+1)
	if len(ticks) > 1 {
		s = " " + s + " "
	}
	return ticks + s + ticks
}

func longestBackticks(s string) int {
	longest := 0
	for run := range strings.FieldsFuncSeq(s, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	return longest
}

// prose makes untrusted Markdown harmless. Emphasis, lists, web links and code still show as such,
// but it cannot mention anyone, run a quick action, embed anything, or leave a block open.
func prose(markdown string) string {
	lines := strings.Split(text.Block(markdown), "\n")
	var out []string
	var e escaper
	for i := 0; i < len(lines); i++ {
		open := openingFence().FindStringSubmatch(lines[i])
		if open == nil {
			out = append(out, e.line(lines[i]))
			continue
		}
		indent, fence, info := open[1], open[2], strings.TrimSpace(open[3])
		var code []string
		for i++; i < len(lines) && !closes(fence, lines[i]); i++ {
			code = append(code, strings.TrimPrefix(lines[i], indent))
		}
		out = append(out, fenced(language(info), strings.Join(code, "\n")))
	}
	return strings.Join(out, "\n")
}

var defusedMention = pattern("@" + zeroWidthSpace + `\w(?:[\w./-]*\w)?`)

// withMentions lets some names notify again in Markdown that was made harmless.
func withMentions(written string, names []string) string {
	return defusedMention().ReplaceAllStringFunc(written, func(defused string) string {
		if name := strings.Replace(defused, zeroWidthSpace, "", 1); slices.Contains(names, name) {
			return name
		}
		return defused
	})
}

func closes(fence, line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == ""
}

// language returns name if a forge would only colour a block by it, and not offer or draw the block.
func language(name string) string {
	name = strings.ToLower(name)
	if !languageName().MatchString(name) || strings.HasPrefix(name, "suggestion") ||
		slices.Contains([]string{"mermaid", "plantuml", "math", "geojson", "topojson", "stl", "glql"}, name) {
		return ""
	}
	return name
}

func proseLine(line string) string { return new(escaper).line(line) }

func (e *escaper) line(line string) string {
	line = e.inline(line)
	if at := lineMarkup().FindStringSubmatchIndex(line); at != nil {
		return line[:at[2]] + `\` + line[at[2]:]
	}
	return line
}

// inline makes one line harmless, leaving alone the code spans that close within it.
func inline(line string) string { return new(escaper).inline(line) }

func (e *escaper) inline(line string) string {
	line = text.Line(line)
	var out strings.Builder
	for {
		start, end := nextSpan(line)
		out.WriteString(e.plain(line[:start], out.Len() > 0, start < len(line)))
		if start == len(line) {
			return out.String()
		}
		out.WriteString(line[start:end])
		line = line[end:]
	}
}

// nextSpan finds the first code span that every renderer would agree on. Without one, start is len(line).
func nextSpan(line string) (start, end int) {
	start, opened := backticks(line, 0)
	for ; start < len(line); start, opened = backticks(line, opened) {
		word := line[strings.LastIndexAny(line[:start], " \t")+1 : start]
		if strings.Contains(word, "://") || strings.Contains(strings.ToLower(word), "www.") || strings.Contains(word, "`") {
			continue // a bare address would swallow the opening backtick
		}
		for from, to := backticks(line, opened); from < len(line); from, to = backticks(line, to) {
			if to-from == opened-start {
				return start, to
			}
		}
	}
	return len(line), len(line)
}

// backticks finds the first run of backticks at or after from.
func backticks(line string, from int) (start, end int) {
	i := strings.IndexByte(line[from:], '`')
	if i < 0 {
		return len(line), len(line)
	}
	start = from + i
	return start, len(line) - len(strings.TrimLeft(line[start:], "`"))
}

func defuse(markup string) string {
	last := markup[len(markup)-1:]
	switch markup[0] {
	case ']':
		if len(markup) > 2 {
			return markup
		}
		return `]\` + last
	case '!':
		return "!" + zeroWidthSpace + "["
	case '@':
		return "@" + zeroWidthSpace
	case '<':
		return "&lt;" + escapeMarkup(markup[1:]) // <![ holds the start of an image
	case '&':
		return "&amp;" + markup[1:]
	case '~':
		return strings.Repeat(`\~`, len(markup))
	case '`':
		return "\\`"
	case '\\':
		return `\\`
	}
	return markup
}

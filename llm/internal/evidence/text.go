package evidence

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"ripple/internal/data/change"
	"ripple/llm/internal/source"
)

// text is a file of the head, as it is. One that is withheld or cannot be read has no lines.
type text struct {
	lines  []string
	isTest bool
}

func (w *walk) text(path string) *text {
	load, known := w.texts.Load(path)
	if !known {
		load, _ = w.texts.LoadOrStore(path, sync.OnceValue(func() *text {
			raw, _ := w.Files.Raw(change.New, path)
			return &text{lines: source.Split(raw), isTest: w.head.IsTest(path)}
		}))
	}
	return load.(func() *text)()
}

func (t *text) line(n int) string {
	const longest = 300 // bytes; a longer line is data
	if n < 1 || n > len(t.lines) {
		return ""
	}
	return t.lines[n-1][:min(len(t.lines[n-1]), longest)]
}

func (t *text) isComment(n int) bool { return source.IsComment(t.line(n)) }

func (t *text) isImport(n int) bool { return importLine.MatchString(t.line(n)) }

// hasContent reports whether a line holds more than brackets and `end`.
func (t *text) hasContent(n int) bool { return !source.IsFiller(t.line(n)) }

func (t *text) indent(n int) int {
	const tab = 4
	width := 0
	for _, c := range t.line(n) {
		switch c {
		case ' ':
			width++
		case '\t':
			width += tab
		default:
			return width
		}
	}
	return width
}

// spelling returns the lines from first to last that spell a word or a string.
func (t *text) spelling(word string, first, last int) (lines []int) {
	for n := first; n <= last; n++ {
		if spells(t.line(n), word) {
			lines = append(lines, n)
		}
	}
	return lines
}

var (
	wordPattern = regexp.MustCompile(`[\pL_][\pL\pN_]*`)
	// shortString matches a string that could be a key, and not a sentence.
	shortString = regexp.MustCompile(`"[^"\s]{3,40}"|'[^'\s]{3,40}'`)
	anyString   = regexp.MustCompile(`"[^"]*"|'[^']*'`)
	// looseName matches a member, a constant, or a name of several words. Any other word with no edge is mostly
	// a keyword or a library's type.
	looseName  = regexp.MustCompile(`(?:\.|->|::|[@:])([\pL_]\w{2,}\(?)|\b(\pL\w*_\w+|\p{Ll}+\p{Lu}\w+|\p{Lu}{4,})\b`)
	importLine = regexp.MustCompile(`^(?:import|use|using|#include|require|from \S+ import)\b`)
	// complains matches a line whose strings are messages.
	complains = regexp.MustCompile(`\b(?:throw|raise|panic)\b`)
	// decides matches a line that chooses a path or ends one.
	decides = regexp.MustCompile(`^\W*(?:if|elif|elsif|else|unless|switch|match|case|when|while|return|throw|raise|panic|assert)\b`)
)

// looseWords returns the keys and names on a line that may tie it to other code without the graph's knowing.
// Strings are returned in double quotes.
func looseWords(line string) (words []string) {
	for _, quoted := range shortString.FindAllString(line, -1) {
		if inner := quoted[1 : len(quoted)-1]; wordPattern.MatchString(inner) && !complains.MatchString(line) {
			words = append(words, `"`+inner+`"`)
		}
	}
	for _, m := range looseName.FindAllStringSubmatch(anyString.ReplaceAllString(line, ""), -1) {
		if !strings.HasSuffix(m[1], "(") { // an unbound method is a library's, such as items.append()
			words = append(words, m[1]+m[2])
		}
	}
	return words
}

func isString(word string) bool { return strings.HasPrefix(word, `"`) }

// spells reports whether a line holds a word on its own, or a string in either kind of quotes. A string of several
// words counts without them too, since the key in add_setting("html_logo") is read as config.html_logo.
func spells(line, word string) bool {
	if isString(word) {
		if word = strings.Trim(word, `"`); !strings.ContainsAny(word, "_.-/") {
			return strings.Contains(line, `"`+word+`"`) || strings.Contains(line, "'"+word+"'")
		}
	}
	for from := 0; word != ""; {
		at := strings.Index(line[from:], word)
		if at < 0 {
			return false
		}
		at += from
		if from = at + len(word); !isWordAt(line, at-1) && !isWordAt(line, from) {
			return true
		}
	}
	return false
}

func isWordAt(line string, i int) bool {
	if i < 0 || i >= len(line) {
		return false
	}
	c := line[i]
	return c == '_' || c >= utf8.RuneSelf || unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))
}

func longestWord(s string) (longest string) {
	for _, word := range wordPattern.FindAllString(s, -1) {
		if len(word) > len(longest) {
			longest = word
		}
	}
	return longest
}

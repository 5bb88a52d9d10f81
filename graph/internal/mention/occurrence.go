package mention

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"sync"

	"ripple/graph/internal/comment"
	"ripple/graph/internal/source"
)

// page is the text of a file whose grammar is not known, or did not serve.
type page struct {
	content  []byte
	isMarkup bool
	// lineStarts returns the offset of each line.
	lineStarts func() []int
}

func newPage(content []byte, isMarkup bool) page {
	// Go's assembler writes runtime·gcStart. The dot is as wide as its stand-in.
	content = bytes.ReplaceAll(content, []byte("·"), []byte("::"))
	return page{content, isMarkup, sync.OnceValue(func() []int {
		starts := []int{0}
		for line := range bytes.Lines(content) {
			starts = append(starts, starts[len(starts)-1]+len(line))
		}
		return starts
	})}
}

// occurrence is a word on a page, with the rest of its line.
type occurrence struct {
	offset, line  int
	before, after string
	inMarkup      bool
}

// maxCodeLine is the length above which a line is minified or is data.
const maxCodeLine = 1000

func (p page) occurrences(word source.Word) iter.Seq[occurrence] {
	return func(yield func(occurrence) bool) {
		for at := range word.Offsets(p.content) {
			starts := p.lineStarts()
			line, _ := slices.BinarySearch(starts, at+1)
			from, to := starts[line-1], starts[line]
			if to-from > maxCodeLine {
				continue
			}
			if !yield(occurrence{at, line, string(p.content[from:at]), string(p.content[at+len(word.Text()) : to]), p.isMarkup}) {
				return
			}
		}
	}
}

// rate says how well the word fits a subject. isNative says that the file's language can call the subject's directly.
func (o occurrence) rate(s subject, isNative bool) strength {
	receiver, isMember := o.receiver()
	isCall := strings.HasPrefix(o.after, "(")
	switch {
	case o.isProse(), o.isDeclaration():
		return unrelated
	case o.inMarkup:
		return o.rateInMarkup(s, isNative)
	case s.isScope(receiver):
		return strong
	case Distinctive(s.name) && (isNative || isCall || isMember):
		return strong
	case s.isMember && isNative && (isMember || isCall), !s.isMember && isCall && !isMember:
		return weak
	case !s.isMember && isNative && !isMember: // new Cart, or fee 12
		return weak
	}
	return unrelated
}

// rateInMarkup leaves out the page's own text, and names such as class="save_button".
func (o occurrence) rateInMarkup(s subject, isNative bool) strength {
	receiver, isMember := o.receiver()
	isCall, isTag := strings.HasPrefix(o.after, "("), strings.HasSuffix(o.before, "<")
	inCode := inPlaceholder(o.before+s.name, s.name) && !o.inString()
	isBound := isNative && o.inBinding()
	switch {
	case !inCode && !isBound && !isCall && (!isTag || !isNative):
		return unrelated
	case Distinctive(s.name), s.isScope(receiver): // {{ book.title }}
		return strong
	case s.isMember == isMember && (inCode || isNative), isCall && inCode:
		return weak
	}
	return unrelated
}

// inBinding reports whether the word lies in a component's {braces}, or in an attribute that holds code, such as @click="save".
func (o occurrence) inBinding() bool {
	if strings.LastIndexByte(o.before, '{') > strings.LastIndexByte(o.before, '}') {
		return !o.inString()
	}
	equals := strings.LastIndex(o.before, `="`)
	if equals < 0 || strings.Contains(o.before[equals+2:], `"`) {
		return false
	}
	attribute := o.before[strings.LastIndexAny(o.before[:equals], " \t")+1 : equals]
	return slices.ContainsFunc([]string{"@", ":", "v-", "on"}, func(mark string) bool { return strings.HasPrefix(attribute, mark) })
}

// receiver returns the word before the dot, if the occurrence is a member of something.
func (o occurrence) receiver() (string, bool) {
	for _, separator := range []string{"::", "->", ".", ":", "#", "/"} {
		if rest, found := strings.CutSuffix(o.before, separator); found {
			word := lastWord(rest)
			return word, word != "" || len(separator) > 1 || separator == "." // :total is a symbol, and #total a selector
		}
	}
	return "", false
}

func lastWord(text string) string {
	return text[strings.LastIndexAny(text, " \t()[]{}<>.,:;=!&|+-*/\"'$@%")+1:]
}

func (o occurrence) isDeclaration() bool {
	if strings.HasSuffix(o.before, "~") || strings.TrimSpace(o.before) == "" && strings.HasPrefix(o.after, "() {") { // C++'s ~Cart(), the shell's main() {
		return true
	}
	keyword := lastWord(strings.TrimRight(o.before, " "))
	return slices.Contains([]string{"def", "defp", "defn", "function", "func", "fun", "fn", "sub", "proc", "class"}, keyword) && strings.HasSuffix(o.before, " ")
}

// isStatement reports whether the word starts a call that is a statement, with no type before it and no body after it.
func (o occurrence) isStatement() bool {
	_, isMember := o.receiver()
	rest := strings.TrimSpace(o.after)
	return (isMember || strings.TrimSpace(o.before) == "") && strings.HasPrefix(rest, "(") && strings.HasSuffix(strings.TrimSuffix(rest, ";"), ")")
}

// isProse reports whether the word lies in a comment, or in a string that is a sentence.
func (o occurrence) isProse() bool {
	start := strings.TrimSpace(o.before)
	opensComment := func(mark string) bool { return strings.HasPrefix(start, mark) }
	if comment.Is(o.before+"x") || slices.ContainsFunc([]string{"--", ";", "<!--", "{#", "<%#", "(*"}, opensComment) {
		return true
	}
	if o.inMarkup {
		return false
	}
	if o.inString() {
		quoted := o.before[strings.LastIndexAny(o.before, `"'`):]
		isInterpolated := strings.LastIndexByte(quoted, '{') > strings.LastIndexByte(quoted, '}') || strings.Contains(quoted, `\(`)
		return !isInterpolated && !strings.HasPrefix(o.after, "(")
	}
	return slices.ContainsFunc([]string{" // ", " # ", " -- ", "/* "}, func(mark string) bool {
		code, rest, found := strings.Cut(o.before, mark)
		return found && strings.Count(code, `"`)%2 == 0 && !strings.Contains(rest, "*/")
	})
}

// inString reports whether a quote is open on both sides of the word. In markup, only the quotes inside a placeholder count.
func (o occurrence) inString() bool {
	before := o.before
	if o.inMarkup {
		before = before[strings.LastIndexAny(before, "{%")+1:]
	}
	return slices.ContainsFunc([]string{`"`, "'"}, func(quote string) bool {
		return strings.Count(before, quote)%2 == 1 && strings.Contains(o.after, quote)
	})
}

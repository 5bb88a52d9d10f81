// Package notebook reads the code cells of Jupyter notebooks in Python.
package notebook

import (
	"strconv"
	"strings"

	"ripple/graph/internal/host"
	"ripple/graph/internal/host/markup"
	"ripple/internal/data/notebook"
)

// Host translates a notebook to its code cells, end to end.
var Host = host.Host{Name: "Notebook", Extensions: []string{".ipynb"}, Holds: ".py", Translate: translate}

func translate(c *host.Code) {
	book := notebook.Parse(c.Source)
	if book.Language != "" && !strings.HasPrefix(book.Language, "python") {
		return
	}
	for _, cell := range book.Cells {
		if cell.Kind != "code" || len(cell.Source) == 0 || isOtherLanguage(cell.Source[0].Text) {
			continue
		}
		for _, part := range cell.Source {
			line(c, markup.Span{Start: part.Start + 1, End: part.End - 1})
		}
		c.Add("\n")
	}
}

// isOtherLanguage knows a cell such as %%bash.
func isOtherLanguage(first string) bool {
	return strings.HasPrefix(first, "%%") && !strings.HasPrefix(first, "%%time") && !strings.HasPrefix(first, "%%capture")
}

// line copies the inside of a JSON string. A shell command or a magic becomes a comment.
func line(c *host.Code, raw markup.Span) {
	src, starts := c.Source[:raw.End], true
	for at := raw.Start; at < raw.End; {
		if code := markup.SkipSpace(src, at); starts && code < raw.End && isMagic(src[code:]) {
			c.Add(markup.Span{Start: at, End: code}, "pass #")
			at = code
		}
		escape := markup.Index(src, at, `\`)
		c.Add(markup.Span{Start: at, End: escape})
		if escape == raw.End {
			return
		}
		char, _, rest, err := strconv.UnquoteChar(src[escape:], '"')
		if err != nil { // JSON has \/ and halves of characters, and Go has not
			char, rest = '/', src[min(escape+2, raw.End):]
		}
		c.Add(host.Spelled{Text: string(char), Pos: escape})
		at, starts = raw.End-len(rest), char == '\n'
	}
}

// isMagic tells !ls and %time from the rest of an expression, as in != 1 or % 2.
func isMagic(line string) bool {
	return len(line) > 1 && (line[0] == '!' && line[1] != '=' || line[0] == '%' && line[1] != ' ' && line[1] != '(')
}

// Package markdown renders Markdown as styled lines.
//
// Invariant: nothing in the source is hidden. HTML is shown as written, and a link shows its address.
package markdown

import (
	"fmt"
	"html"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"ripple/themes"
	"ripple/tui/internal/highlight"
	"ripple/tui/internal/ui"
)

const (
	// maxParsed is the size in bytes above which text is shown plain, as parsing can take quadratic time.
	maxParsed = 64 << 10
	// maxIndent is the width at which nested lists and quotes stop moving right.
	maxIndent = 24
)

// Text is parsed Markdown, ready to be wrapped to any width.
type Text []block

// block is a paragraph or a line of code, with what stands before its first row and before the others.
type block struct {
	first, rest ui.Line
	content     ui.Line
	code        bool
}

// Parse reads Markdown. It highlights code, so it belongs in a job.
func Parse(source string) Text {
	p := parser{source: []byte(strings.ReplaceAll(source, "\r\n", "\n"))}
	if len(source) > maxParsed {
		for line := range strings.SplitSeq(string(p.source), "\n") {
			p.add(ui.Line{ui.Plain.Text(line)}, false)
		}
		return p.blocks
	}
	p.children(goldmark.DefaultParser().Parse(text.NewReader(p.source)))
	return p.blocks
}

// Render wraps the text.
func (t Text) Render(width int) []ui.Line {
	var rows []ui.Line
	for _, b := range t {
		split, prefix := b.content.Wrap, b.first
		if b.code {
			split = b.content.Fold
		}
		for _, row := range split(width - prefix.Width()) {
			rows, prefix = append(rows, prefix.Then(row...)), b.rest
		}
	}
	return rows
}

type parser struct {
	source      []byte
	blocks      Text
	first, rest ui.Line
}

func (p *parser) add(content ui.Line, code bool) {
	p.blocks = append(p.blocks, block{p.first, p.rest, content, code})
	p.first = p.rest
}

func (p *parser) children(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if node != parent.FirstChild() && parent.Kind() != ast.KindListItem {
			p.add(nil, false)
		}
		p.block(node)
	}
}

func (p *parser) nested(node ast.Node, first, rest ui.Span) {
	outer := p.rest
	if outer.Width() < maxIndent {
		p.first, p.rest = p.first.Then(first), outer.Then(rest)
	}
	p.children(node)
	p.first, p.rest = outer, outer
}

func (p *parser) block(node ast.Node) {
	switch node := node.(type) {
	case *ast.Heading:
		p.paragraph(node, ui.Accent.Bolder())
	case *ast.Paragraph, *ast.TextBlock:
		p.paragraph(node, ui.Plain)
	case *ast.Blockquote:
		p.nested(node, ui.Faint.Text("▎ "), ui.Faint.Text("▎ "))
	case *ast.List:
		p.list(node)
	case *ast.ThematicBreak:
		p.add(ui.Line{ui.Faint.Text("───")}, false)
	case *ast.FencedCodeBlock:
		p.code(string(node.Language(p.source)), string(node.Lines().Value(p.source)))
	case *ast.HTMLBlock:
		markup := string(node.Lines().Value(p.source))
		if node.HasClosure() {
			markup += string(node.ClosureLine.Value(p.source))
		}
		p.code("", markup)
	default:
		p.code("", string(node.Lines().Value(p.source)))
	}
}

func (p *parser) list(list *ast.List) {
	number := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		bullet := ui.Accent.Text("• ")
		if list.IsOrdered() {
			bullet = ui.Accent.Text(fmt.Sprint(number, ". "))
			number++
		}
		p.nested(item, bullet, ui.Space(bullet.Width()))
	}
}

func (p *parser) code(language, code string) {
	if strings.HasPrefix(language, "suggestion") {
		p.add(ui.Line{ui.Faint.Text("Suggestion")}, false)
	}
	for _, line := range highlight.Snippet(language, code) {
		p.add(append(ui.Line{ui.Space(2)}, line...), true)
	}
}

func (p *parser) paragraph(node ast.Node, style ui.Style) {
	// A table's rows keep their lines: joined up like prose, they could not be read.
	if raw := string(node.Lines().Value(p.source)); strings.HasPrefix(raw, "|") {
		p.code("", raw)
		return
	}
	p.add(p.inline(nil, node, style), false)
}

// inline appends a node's children to line. A hard break adds the line so far and starts another.
func (p *parser) inline(line ui.Line, parent ast.Node, style ui.Style) ui.Line {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		inner := style
		switch node := node.(type) {
		case *ast.Text:
			line = p.words(line, node, style)
		case *ast.CodeSpan:
			inner.Fg = themes.Type
			line = p.inline(line, node, inner)
		case *ast.Emphasis:
			inner.Bold, inner.Italic = style.Bold || node.Level > 1, style.Italic || node.Level == 1
			line = p.inline(line, node, inner)
		case *ast.Link:
			line = append(p.inline(line, node, style), ui.Muted.Textf(" (%s)", node.Destination))
		case *ast.Image:
			line = append(p.inline(line, node, style), ui.Muted.Textf(" (%s)", node.Destination))
		case *ast.AutoLink:
			line = append(line, ui.Accent.Text(string(node.URL(p.source))))
		case *ast.RawHTML:
			line = append(line, style.Text(strings.ReplaceAll(string(node.Segments.Value(p.source)), "\n", " ")))
		default:
			line = p.inline(line, node, style)
		}
	}
	return line
}

func (p *parser) words(line ui.Line, node *ast.Text, style ui.Style) ui.Line {
	value := string(node.Value(p.source))
	if !node.IsRaw() {
		value = html.UnescapeString(string(util.UnescapePunctuations([]byte(value))))
	}
	line = append(line, style.Text(strings.ReplaceAll(value, "\n", " ")))
	if node.HardLineBreak() {
		p.add(line, false)
		return nil
	}
	if node.SoftLineBreak() {
		line = append(line, style.Text(" "))
	}
	return line
}

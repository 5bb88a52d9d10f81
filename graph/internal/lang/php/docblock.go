package php

import (
	"iter"
	"slices"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

// docblock is the tags of a doc comment. Those of PHPStan and Psalm, which say more, come first.
type docblock []tag

type tag struct {
	name string
	// text is the rest of the comment, which starts at pos.
	text    string
	pos     uint32
	comment syntax.Node
}

// maxTags bounds the tags that are read of one comment.
const maxTags = 2000

func readDoc(comment syntax.Node) docblock {
	var precise, plain docblock
	for rest := comment.Text(); len(precise)+len(plain) < maxTags; {
		var found bool
		if _, rest, found = strings.Cut(rest, "@"); !found {
			break
		}
		name := rest[:max(strings.IndexAny(rest[:min(len(rest), 40)], " \t\r\n*"), 0)]
		text := strings.TrimLeft(rest[len(name):], " \t")
		t := tag{strings.TrimPrefix(strings.TrimPrefix(name, "phpstan-"), "psalm-"), text, comment.End() - uint32(len(text)), comment}
		if t.name != name {
			precise = append(precise, t)
		} else {
			plain = append(plain, t)
		}
	}
	return append(precise, plain...)
}

func (doc docblock) tagged(names ...string) iter.Seq[tag] {
	return func(yield func(tag) bool) {
		for _, t := range doc {
			if slices.Contains(names, strings.TrimPrefix(t.name, "template-")) && !yield(t) {
				return
			}
		}
	}
}

func (doc docblock) has(name string) bool {
	return slices.ContainsFunc(doc, func(t tag) bool { return t.name == name })
}

// line returns the first line of a tag.
func (t tag) line() string {
	line, _, _ := strings.Cut(t.text, "\n")
	return line
}

// docType lowers the type in the current doc comment's tag of a name, for a variable if the tag names one.
func (x *extractor) docType(name, variable string) facts.ExprID {
	for t := range x.doc.tagged(name) {
		if name == "param" && !strings.Contains(t.line(), variable) && strings.Contains(t.line(), "$") {
			continue
		}
		reader := x.reader(t)
		typ := reader.typ()
		if named := reader.variable(); variable == "" || named == variable || named == "" && name != "param" {
			return typ
		}
	}
	return 0
}

// documented returns the type of something that both its declaration and its doc comment may describe.
func (x *extractor) documented(declared, documented facts.ExprID) facts.ExprID {
	switch {
	case documented == 0:
		return declared
	case declared == 0:
		return documented
	}
	return x.Word(facts.OpSpecial, documentedOp, documented, declared)
}

// documentedVariables gives their types to the variables that a comment among statements names.
func (x *extractor) documentedVariables(doc docblock) {
	if x.In().Kind == facts.Type {
		return
	}
	for t := range doc.tagged("var") {
		reader := x.reader(t)
		name := reader.variable() // it may stand on either side of the type
		typ := reader.typ()
		if name == "" {
			name = reader.variable()
		}
		if name != "" && typ != 0 {
			x.flow.Set(name[1:], t.pos, x.Of(facts.OpCast, typ))
		}
	}
}

// declareTemplates declares the type parameters of the class or the function being built.
func (x *extractor) declareTemplates(doc docblock) {
	for t := range doc.tagged("template", "covariant", "contravariant") {
		reader := x.reader(t)
		name := reader.word()
		if slices.ContainsFunc(x.templates, func(d *lower.Decl) bool { return d.Parent == x.In().ID && x.Text(d.Name) == name }) {
			continue
		}
		d := x.defineAt(facts.TypeParam, name, t.pos, t)
		x.Bind(d, x.Scope())
		d.Space, x.templates = facts.Types, append(slices.Clip(x.templates), d)
		if reader.take("of ") || reader.take("as ") {
			d.Type = reader.typ()
		}
	}
}

// defineAt adds a declaration that a tag makes.
func (x *extractor) defineAt(kind facts.Kind, name string, pos uint32, t tag) *lower.Decl {
	d := x.Define(kind, syntax.Node{}, t.comment)
	end := t.pos + uint32(len(strings.TrimSuffix(t.line(), "*/")))
	d.Name, d.Pos, d.Start, d.Body, d.End = x.Str(name), pos, t.pos, end, end
	return d
}

// documentedMembers declares the members that a class supplies through its magic methods.
func (x *extractor) documentedMembers(doc docblock) {
	for t := range doc.tagged("property", "property-read", "property-write") {
		reader := x.reader(t)
		typ := reader.typ()
		if name := reader.variable(); name != "" {
			d := x.defineAt(facts.Field, name[1:], reader.pos()-uint32(len(name)-1), t)
			d.Space, d.Flags, d.Type = facts.Values, facts.Exported|facts.Implicit, typ
		}
	}
	for t := range doc.tagged("method") {
		reader := x.reader(t)
		static := reader.take("static ")
		var result facts.ExprID
		if head, _, _ := strings.Cut(reader.rest, "("); strings.Contains(head, " ") {
			result = reader.typ()
		} else if static {
			result, static = x.typeNamed("static", 0, 0), false
		}
		if name := reader.word(); name != "" {
			d := x.defineAt(facts.Function, name, reader.pos()-uint32(len(name)), t)
			d.Space, d.Flags, d.Type = facts.Methods, facts.Exported|facts.Open|facts.Lenient|facts.Optional, result
			d.Mark(facts.Static, static)
		}
	}
}

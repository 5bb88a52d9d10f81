package php

import (
	"slices"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
)

// typeReader lowers the types that doc comments spell, such as array<string, Foo>|null.
// Their names are no references: a comment that is out of date breaks nothing.
type typeReader struct {
	*extractor
	tag   tag
	rest  string
	depth int // of brackets, inside which a type may go on to the next line
}

// maxTypeDepth bounds the brackets of one type.
const maxTypeDepth = 12

func (x *extractor) reader(t tag) *typeReader { return &typeReader{extractor: x, tag: t, rest: t.text} }

func (r *typeReader) pos() uint32 { return r.tag.pos + uint32(len(r.tag.text)-len(r.rest)) }

func (r *typeReader) skipSpace() {
	if r.depth > 0 {
		r.rest = strings.TrimLeft(r.rest, " \t\r\n*")
	}
	r.rest = strings.TrimLeft(r.rest, " \t")
}

// take passes over a token, if it comes next.
func (r *typeReader) take(token string) (found bool) {
	r.skipSpace()
	r.rest, found = strings.CutPrefix(r.rest, token)
	return found
}

func (r *typeReader) word() string {
	r.skipSpace()
	end := 0
	for end < len(r.rest) && (isWord(r.rest[end]) || strings.IndexByte(`\-$`, r.rest[end]) >= 0) {
		end++
	}
	word := r.rest[:end]
	r.rest = r.rest[end:]
	return word
}

// variable reads the name of a variable, with its $, if one comes next.
func (r *typeReader) variable() string {
	r.take("&")
	r.take("...")
	if !strings.HasPrefix(r.rest, "$") {
		return ""
	}
	return r.word()
}

func (r *typeReader) typ() facts.ExprID {
	options := []facts.ExprID{r.intersection()}
	for r.take("|") {
		options = append(options, r.intersection())
	}
	return r.Union(options...)
}

func (r *typeReader) intersection() facts.ExprID {
	parts := []facts.ExprID{r.suffixed()}
	for r.skipSpace(); !strings.HasPrefix(r.rest, "&$") && r.take("&"); r.skipSpace() {
		parts = append(parts, r.suffixed())
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return r.Group(facts.OpBoth, parts...)
}

func (r *typeReader) suffixed() facts.ExprID {
	r.take("?")
	typ := r.atom()
	for n := 0; n < maxTypeDepth && r.take("[]"); n++ {
		typ = r.Builtin(arrayType, typ)
	}
	return typ
}

func (r *typeReader) atom() facts.ExprID {
	if r.take("(") {
		if inner := r.list(")"); len(inner) == 1 {
			return inner[0]
		}
		return 0
	}
	for _, quote := range []string{`'`, `"`} {
		if r.take(quote) {
			_, r.rest, _ = strings.Cut(r.rest, quote)
			return r.Builtin("string")
		}
	}
	name := r.word()
	end := r.pos()
	switch {
	case name == "", name[0] == '$' && name != "$this":
		r.rest = r.tag.text[end-r.tag.pos-uint32(len(name)):]
		return 0
	case strings.HasPrefix(r.rest, "::"):
		r.rest = r.rest[2:]
		r.word()
		r.take("*")
		return 0
	case strings.HasPrefix(r.rest, "{") && r.take("{"):
		return r.shape()
	case strings.HasPrefix(r.rest, "(") && r.take("("):
		return r.signature()
	case strings.HasPrefix(r.rest, "<") && r.take("<"):
		return r.generic(name, end, r.list(">"))
	}
	return r.plain(name, end)
}

func (r *typeReader) plain(name string, end uint32) facts.ExprID {
	if id, ok := r.primitive(name); ok {
		return id
	}
	if slices.ContainsFunc(r.templates, func(d *lower.Decl) bool { return r.Text(d.Name) == name }) {
		return r.NameAt(name, end, 0, facts.Types)
	}
	return r.typeNamed(name, end, 0)
}

func (r *typeReader) generic(name string, end uint32, args []facts.ExprID) facts.ExprID {
	base := r.plain(name, end)
	switch e := r.At(base); {
	case len(args) == 0:
	case name == "class-string":
		return r.Of(facts.OpClass, args[0])
	case e.Op == facts.OpBuiltin && r.Text(e.Name) == arrayType:
		return r.Builtin(arrayType, args[len(args)-1])
	case e.Op == facts.OpName, e.Op == facts.OpMember:
		_, last := split(name)
		return r.Of(facts.OpApply, base, typeArguments(last, args)...)
	}
	return base
}

// typeArguments drops the type of the keys from the arguments of PHP's own containers, whose stubs have none.
func typeArguments(name string, args []facts.ExprID) []facts.ExprID {
	switch name {
	case "Traversable", "Iterator", "IteratorAggregate", "Generator", "ArrayAccess", "ArrayIterator", "ArrayObject":
		if len(args) > 1 {
			return args[1:2]
		}
	}
	return args
}

// items calls read for each item of a list, up to a closing bracket. It gives up on the rest of a tag that it cannot read.
func (r *typeReader) items(closing string, read func()) {
	r.depth++
	for r.depth < maxTypeDepth && !r.take(closing) {
		read()
		if !r.take(",") && !strings.HasPrefix(r.rest, closing) {
			r.rest = ""
			break
		}
	}
	r.depth--
}

func (r *typeReader) list(closing string) (types []facts.ExprID) {
	r.items(closing, func() { types = append(types, r.typ()) })
	return types
}

// shape reads array{a: A, b: B} as a type with fields, and array{A, B} as a tuple.
func (r *typeReader) shape() facts.ExprID {
	var items []facts.ExprID
	d, keyed := r.defineAt(facts.Type, "", r.pos(), r.tag), false
	d.Flags |= facts.Open
	r.Inside(d, func() {
		r.items("}", func() {
			r.take("...")
			start := r.rest
			r.take("'")
			key := r.word()
			r.take("'")
			if !r.take("?:") && !r.take(":") {
				r.rest, key = start, ""
			}
			typ := r.typ()
			if items = append(items, typ); key != "" && key[0] > '9' {
				field := r.defineAt(facts.Field, key, r.pos(), r.tag)
				field.Type, field.Flags, keyed = typ, facts.Implicit, true
			}
		})
	})
	if !keyed {
		return r.Group(facts.OpTuple, items...)
	}
	return r.Ref(d)
}

// signature reads the rest of callable(A, B): C.
func (r *typeReader) signature() facts.ExprID {
	d := r.defineAt(facts.Function, "", r.pos(), r.tag)
	d.Flags |= facts.Open | facts.Lenient
	r.Inside(d, func() {
		r.items(")", func() {
			r.defineAt(facts.Param, "", r.pos(), r.tag).Type = r.typ()
			r.variable()
			r.take("=")
		})
		if r.take(":") {
			d.Type = r.suffixed()
		}
	})
	return r.Ref(d)
}

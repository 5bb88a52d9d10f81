package link

import (
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// Reader reads a name, or a part of one, at a place. Constants are folded. It gives "" for what is absent,
// and an [eval.Hole] for what is known only at run time. A row whose name is "" does not fit.
type Reader func(Match) string

// Text is a fixed text.
func Text(text string) Reader { return func(Match) string { return text } }

// Itself reads the string that is the place, or the value of a field.
func Itself(m Match) string {
	if m.Site.Expr().Op == facts.OpPair {
		return m.first(m.Site.X())
	}
	return m.first(m.Site)
}

// Arg reads the argument at a position, or else the option with one of some names. Of a list, it reads the first item.
func Arg(position int, keywords Words) Reader {
	return func(m Match) string {
		if args := m.Args(); position < len(args) && args[position].Expr().Op != facts.OpNamed {
			if op := m.Written(args[position]).Expr().Op; op != facts.OpItems || len(m.Texts(args[position])) > 0 {
				return m.first(args[position])
			}
		}
		return Keyword(keywords)(m)
	}
}

// Keyword reads the named argument, or the key of a last literal argument, that has one of some names.
func Keyword(names Words) Reader {
	return func(m Match) string {
		if value, ok := m.Keyword(names); ok {
			return m.first(value)
		}
		return ""
	}
}

// Keyword returns the option of the call that has one of some names, which must be spelled as they are in code.
func (m Match) Keyword(names Words) (eval.Site, bool) {
	for name := range strings.FieldsSeq(string(names)) {
		if value, ok := m.Option(m.Site, name); ok {
			return value, true
		}
	}
	return eval.Site{Unit: m.Site.Unit}, false
}

// Texts returns the text of a string, or of each string in a list.
func (m Match) Texts(at eval.Site) (texts []string) {
	items := m.Items(at)
	if items == nil {
		items = []eval.Site{at}
	}
	for _, item := range items {
		if text, ok := m.Text(item); ok && item.Expr().Op != facts.OpPair {
			texts = append(texts, text)
		}
	}
	return texts
}

func (m Match) first(at eval.Site) string {
	if texts := m.Texts(at); len(texts) > 0 {
		return texts[0]
	}
	return eval.Hole
}

// Beside reads, for a field, another field of the same value: in the same literal, in the literal that
// its variable was made with, or assigned to that variable in the same function.
func Beside(names Words) Reader {
	return func(m Match) string {
		u, holder := m.Site.Unit, holderOf(m.Site)
		fields := m.Items(holder)
		for id := range facts.ExprID(len(u.Exprs)) {
			switch at := m.Def.Site(id); at.Expr().Op {
			case facts.OpItems:
				if slices.Contains(u.ExprList(at.Expr().List), m.Site.ID) {
					fields = append(at.List(), fields...)
				}
			case facts.OpPair:
				if at.In() == m.Site.In() && holder.Expr().Op == facts.OpName && holderOf(at).Name() == holder.Name() {
					fields = append(fields, at)
				}
			}
		}
		for _, f := range fields {
			if f.Expr().Op == facts.OpPair && names.Has(f.Name()) {
				return m.first(f.X())
			}
		}
		return ""
	}
}

// holderOf returns the cmd of cmd.Run = f.
func holderOf(pair eval.Site) eval.Site {
	if key := pair.List(); len(key) > 0 && key[0].Expr().Op == facts.OpMember {
		return key[0].X()
	}
	return eval.Site{Unit: pair.Unit}
}

// OnClass reads a decorator of the class around the place.
func OnClass(decorators Words, read Reader) Reader {
	return func(m Match) string { return m.readDecorator(m.Class(), decorators, read) }
}

// OnFunction reads another decorator of the same function.
func OnFunction(decorators Words, read Reader) Reader {
	return func(m Match) string { return m.readDecorator(m.Def, decorators, read) }
}

func (m Match) readDecorator(d eval.Def, decorators Words, read Reader) string {
	if found, ok := m.Decorator(d, decorators); ok {
		return read(found)
	}
	return ""
}

// OnChain reads the nearest call with one of some names among those that made the receiver,
// as command("build") in program.command("build").option("-q").action(f).
func OnChain(calls Words, read Reader) Reader {
	return func(m Match) string {
		for _, made := range m.Chain() {
			if calls.Has(made.Word) {
				return read(made)
			}
		}
		return ""
	}
}

// maxChain bounds a chain of calls, which variables can make circular.
const maxChain = 60

// Chain returns the calls that made the receiver, nearest first, through the variables that hold their results.
func (m Match) Chain() (calls []Match) {
	for range maxChain {
		made := m.Receiver()
		if !made.Expr().IsCall() {
			made = m.Held(made)
		}
		if !made.Expr().IsCall() {
			break
		}
		m = m.At(made)
		calls = append(calls, m)
	}
	return calls
}

// FileGroup reads a group of [Rule.File].
func FileGroup(group int) Reader { return func(m Match) string { return m.File[group] } }

// Word reads the name of the call, the decorator, the field or the definition.
func Word(m Match) string { return m.Word }

// DefName reads the bare name of the definition.
func DefName(m Match) string { return m.Def.Name() }

// ClassName reads the name of the class around the place.
func ClassName(m Match) string {
	if class := m.Class(); class.Ok() {
		return class.Name()
	}
	return ""
}

// FullName reads "Class.method", or the name of a function.
func FullName(m Match) string { return strings.TrimPrefix(ClassName(m)+"."+m.Def.Name(), ".") }

// Marked reads "@Decorator Class.method".
func Marked(m Match) string { return "@" + m.Word + " " + FullName(m) }

// Or reads the first part that is known.
func Or(parts ...Reader) Reader {
	return func(m Match) string {
		for _, part := range parts {
			if text := part(m); text != "" && text != eval.Hole {
				return text
			}
		}
		return ""
	}
}

// Join reads all parts, end to end.
func Join(parts ...Reader) Reader {
	return func(m Match) (text string) {
		for _, part := range parts {
			text += part(m)
		}
		return text
	}
}

// FirstWord reads the "serve" of "serve [PORT]".
func FirstWord(read Reader) Reader {
	return func(m Match) string {
		word, _, _ := strings.Cut(read(m), " ")
		return word
	}
}

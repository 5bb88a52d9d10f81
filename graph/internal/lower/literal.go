package lower

import (
	"slices"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/syntax"
)

// Notation says how a language writes its literals, by kind of node.
type Notation map[string]Form

// Form is what a kind of node is in a literal.
type Form struct {
	shape shape
	// detail is the operator of a concatenation, or the child that holds a collection's items.
	detail string
}

type shape uint8

const (
	_ shape = iota
	quoted
	content
	delimiter
	interpolation
	concatenation
	collection
	pair
)

// The forms of nodes.
var (
	// Quoted is a string or a symbol. Its children are Content, Delimiters, or else holes.
	Quoted    = Form{shape: quoted}
	Content   = Form{shape: content}
	Delimiter = Form{shape: delimiter}
	// Interpolation is a hole that starts with its expression, as {id:>4} does.
	Interpolation = Form{shape: interpolation}
	// Collection is a list, a map or an object, whose children are its items.
	Collection = Form{shape: collection}
	// Pair is an item of a collection that starts with its key and ends with its value.
	Pair = Form{shape: pair}
)

// Concatenation is a binary expression that joins strings if it has this operator.
func Concatenation(operator string) Form { return Form{concatenation, operator} }

// CollectionIn is a [Collection] whose items lie in the child with this field name or kind.
func CollectionIn(child string) Form { return Form{collection, child} }

// Keep notes that n was lowered to id and, if n is a literal, records how it is written.
// An extractor passes each expression through it, and goes on with the result.
func (b *Builder) Keep(in Notation, n syntax.Node, id facts.ExprID) facts.ExprID {
	if !n.Ok() {
		return id
	}
	switch written := b.written(in, n, id); {
	case written == 0, written == id:
	case id == 0:
		id = written
	default:
		// In Go, f() + "x" is lowered to f(), whose type it has. The template must not stand for its own hole.
		if slices.Contains(b.file.ExprList(b.At(written).List), id) {
			id = b.Group(facts.OpUnion, id)
		}
		b.file.Literals = append(b.file.Literals, facts.Literal{Of: id, As: written})
	}
	n.SetNote(int32(id))
	return id
}

// Typed reports whether an expression says anything of its type. One that only says how it is written does not.
func (b *Builder) Typed(id facts.ExprID) bool { return id != 0 && b.At(id).Op < facts.OpText }

// Quote adds text that has no type, such as a part of a template or a struct tag.
func (b *Builder) Quote(text string, pos uint32) facts.ExprID {
	if len(text) > maxString {
		return 0
	}
	return b.Add(facts.Expr{Op: facts.OpText, Name: b.Str(text), Pos: pos})
}

// Format records that id is written as a format string with {…} for its holes, given the string and then its values.
func (b *Builder) Format(id facts.ExprID, args []facts.ExprID) facts.ExprID {
	if len(args) == 0 || !b.At(args[0]).IsText() {
		return id
	}
	rest, pos, values := b.Text(b.At(args[0]).Name), b.At(args[0]).Pos, args[1:]
	var parts []facts.ExprID
	for rest != "" {
		text, after, hasHole := strings.Cut(rest, "{")
		name, after, _ := strings.Cut(after, "}")
		parts, rest = append(parts, b.Quote(text, pos)), after
		if hasHole && name == "" && len(values) > 0 && values[0] != 0 {
			parts, values = append(parts, values[0]), values[1:]
		} else if hasHole {
			parts = append(parts, b.Add(facts.Expr{}))
		}
	}
	template := b.Add(facts.Expr{Op: facts.OpTemplate, Pos: pos, List: b.List(parts...)})
	b.file.Literals = append(b.file.Literals, facts.Literal{Of: id, As: template})
	return id
}

// Pair adds a key with its value. key is the expression for the key, if it is one.
func (b *Builder) Pair(name string, pos uint32, key, value facts.ExprID) facts.ExprID {
	e := facts.Expr{Op: facts.OpPair, Name: b.Str(name), Pos: pos, X: value}
	if key != 0 {
		e.List = b.List(key)
	}
	return b.Add(e)
}

// Initialise gives a variable its value. If it has a type, which says all that the evaluator needs,
// the value is kept only for folding, as in const ROOT: &str = "/api".
func (b *Builder) Initialise(d *Decl, value facts.ExprID) {
	if d.Type == 0 {
		d.Value = value
	} else if value != 0 && !b.At(value).IsCall() {
		d.Value = b.Group(facts.OpUnion, value) // a copy, and no other name for it
	}
}

// KeepAssignment records cmd.Run = serve as a pair, like the same field in a literal. Both sides must have passed [Builder.Keep].
func (b *Builder) KeepAssignment(target, value syntax.Node) {
	key, _ := target.Note()
	given, _ := value.Note()
	if field := b.At(facts.ExprID(key)); field.Op == facts.OpMember && given != 0 {
		b.Add(facts.Expr{Op: facts.OpPair, Name: field.Name, Pos: field.Pos, X: facts.ExprID(given), List: b.List(facts.ExprID(key))})
	}
}

func (b *Builder) written(in Notation, n syntax.Node, id facts.ExprID) facts.ExprID {
	switch form := in[n.Kind()]; form.shape {
	case quoted:
		return b.quoted(in, n, id)
	case concatenation:
		if n.Has(form.detail) && n.Count() == 2 {
			return b.concatenation(in, n)
		}
	case collection:
		if form.detail != "" {
			n = n.Field(form.detail).Or(n.Child(form.detail))
		}
		return b.collection(in, n)
	}
	return 0
}

// part returns what a node inside a literal was lowered to.
func (b *Builder) part(in Notation, n syntax.Node) facts.ExprID {
	if in[n.Kind()].shape == interpolation {
		n = n.First()
	}
	if id, lowered := n.Note(); lowered {
		return facts.ExprID(id)
	}
	// Extractors pass over what holds no reference, such as the strings of Python's "a" "b".
	if shape := in[n.Kind()].shape; shape == quoted || shape == collection {
		return b.Keep(in, n, 0)
	}
	// Any other node only wraps the value, as ${…} does.
	for child := range n.Children() {
		if id := b.part(in, child); id != 0 {
			return id
		}
	}
	return 0
}

func (b *Builder) quoted(in Notation, n syntax.Node, id facts.ExprID) facts.ExprID {
	var parts []facts.ExprID
	var text string
	var start uint32
	endText := func() {
		if text != "" {
			parts, text = append(parts, b.Quote(text, start)), ""
		}
	}
	for child := range n.Children() {
		switch in[child.Kind()].shape {
		case delimiter:
		case content:
			if text == "" {
				start = child.Start()
			}
			text = n.Text()[start-n.Start() : child.End()-n.Start()]
		default:
			endText()
			parts = append(parts, b.part(in, child))
		}
	}
	if len(parts) > 0 {
		endText()
		return b.Add(facts.Expr{Op: facts.OpTemplate, Pos: n.Start(), List: b.List(parts...)})
	}
	if text == "" {
		text = unquote(n.Text())
	}
	if typed := b.At(id); typed.Op == facts.OpString && typed.Name == b.interned[text] {
		return id
	}
	return b.Quote(text, n.Start())
}

// unquote returns the text of a literal whose grammar gives it no content node: "a", `a`, @"a", """""" or :a.
func unquote(literal string) string {
	open := strings.IndexAny(literal, "\"'`")
	if open < 0 {
		return strings.TrimPrefix(literal, ":")
	}
	quote := literal[open : open+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(literal[open:], triple) && strings.HasSuffix(literal[open+3:], triple) {
		quote = triple
	}
	return strings.TrimSuffix(literal[open+len(quote):], quote)
}

func (b *Builder) concatenation(in Notation, n syntax.Node) facts.ExprID {
	left, right := b.part(in, n.First()), b.part(in, n.Last())
	spelt := func(id facts.ExprID) bool {
		// A nested concatenation was kept a moment ago, so it is among the last two literals.
		recent := b.file.Literals[max(len(b.file.Literals)-2, 0):]
		return b.At(id).IsText() || b.At(id).Op == facts.OpTemplate || slices.ContainsFunc(recent, func(l facts.Literal) bool { return l.Of == id })
	}
	named := func(id facts.ExprID) bool { return b.At(id).Op == facts.OpName || b.At(id).Op == facts.OpMember }
	// PREFIX + PATH may join two constants, but i + 1 and f() + g() are not worth keeping.
	if constants := named(left) && named(right); !constants && !spelt(left) && !spelt(right) {
		return 0
	}
	return b.Add(facts.Expr{Op: facts.OpTemplate, Pos: n.Start(), List: b.List(left, right)})
}

func (b *Builder) collection(in Notation, n syntax.Node) facts.ExprID {
	items := Map(n, func(item syntax.Node) facts.ExprID { return b.item(in, item) })
	if !slices.ContainsFunc(items, func(id facts.ExprID) bool { return id != 0 }) {
		return 0 // a table of numbers
	}
	return b.Add(facts.Expr{Op: facts.OpItems, Pos: n.Start(), List: b.List(items...)})
}

func (b *Builder) item(in Notation, n syntax.Node) facts.ExprID {
	if in[n.Kind()].shape != pair {
		return b.part(in, n)
	}
	whole, lowered := n.Note()
	// PHP has one kind of node for ['a'] and ['a' => 1].
	if n.Count() == 1 && !lowered {
		return b.item(in, n.First())
	}
	keyNode := n.Field("name").Or(n.First()).Or(n)
	value := facts.ExprID(whole) // in { save } and { save() {} }, the item is its own value
	if _, apart := n.Last().Note(); apart && n.Count() > 1 || !lowered {
		value = b.part(in, n.Last())
	}
	var key facts.ExprID
	if keyNode != n {
		key = b.part(in, keyNode)
	}
	name := strings.TrimPrefix(keyNode.Text(), ".") // C writes { .name = 1 }
	if b.At(key).IsText() {
		name = b.Text(b.At(key).Name)
	} else if len(name) > maxKey {
		name = ""
	}
	return b.Pair(name, keyNode.Start(), key, value)
}

// maxKey is the length above which a key that is no string, such as a nested literal, has no name.
const maxKey = 120

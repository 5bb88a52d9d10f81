package query

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/internal/data/symbol"
)

// Symbol describes a declaration.
func Symbol(d eval.Def) symbol.Symbol {
	decl, u := d.Decl(), d.Unit
	s := symbol.Symbol{
		Name: Name(d), Kind: kindOf(d), File: u.Source.Path, Offset: int(decl.Pos),
		Line: u.Line(decl.Pos), Start: u.Line(decl.Start), End: u.Line(max(decl.End, 1) - 1),
		Signature: u.String(decl.Signature), Test: IsTest(d),
	}
	s.TestCase = s.Test && decl.Is(facts.TestCase)
	s.Public = !s.Test && isPublic(d)
	return s
}

// IsTest reports whether a declaration is test code.
func IsTest(d eval.Def) bool { return d.IsTest() }

func isPublic(d eval.Def) bool {
	for outer := d; outer.ID != 0; outer = outer.Parent() {
		if !outer.Is(facts.Exported) && outer.Kind() != facts.Namespace {
			return false
		}
	}
	public := d.Language().Public
	return d.ID != 0 && (public == nil || public(d))
}

// Name returns "Func" or "Type.Method" for a declaration, and the path for a file.
func Name(d eval.Def) string {
	if d.ID == 0 {
		return d.Unit.Source.Path
	}
	if owner := ownerName(d); owner != "" {
		return owner + "." + d.Name()
	}
	return d.Name()
}

func ownerName(d eval.Def) string {
	if receiver := d.Decl().Receiver; receiver != 0 {
		return d.Site(receiver).Head().Name()
	}
	owner := d.Parent()
	if owner.Kind() != facts.Type {
		return ""
	}
	if holder := owner.Parent(); owner.Name() == "" && holder.Kind() != facts.Function && holder.Kind() != facts.Test {
		return holder.Name() // an object literal goes by the variable that holds it
	}
	return owner.Name()
}

// IsMember reports whether a declaration belongs to a type.
func IsMember(d eval.Def) bool { return d.Decl().Receiver != 0 || d.Parent().Kind() == facts.Type }

func kindOf(d eval.Def) symbol.Kind {
	switch d.Kind() {
	case 0:
		return symbol.File
	case facts.Function, facts.Test:
		if IsMember(d) {
			return symbol.Method
		}
		return symbol.Function
	case facts.Type, facts.Namespace:
		return symbol.Type
	case facts.Field:
		return symbol.Field
	case facts.Link:
		return symbol.Link
	case facts.Constant:
		return symbol.Constant
	}
	return symbol.Variable
}

// Def finds the declaration that a symbol describes.
func (q *Query) Def(s symbol.Symbol) (eval.Def, bool) {
	if s.Kind == symbol.Link {
		return q.linkAt(s)
	}
	f := q.File(s.File)
	if f == nil {
		return eval.Def{}, false
	}
	u := f.Whole()
	for id := 0; u != nil && id < len(u.Decls); id++ {
		if d := (eval.Def{Unit: u, ID: facts.DeclID(id)}); int(d.Decl().Pos) == s.Offset && Name(d) == s.Name && kindOf(d) == s.Kind {
			return d, true
		}
	}
	return eval.Def{}, false
}

// Whole returns all facts of the file at a path, or nil if the graph cannot read it.
func (q *Query) Whole(path string) *eval.Unit {
	if f := q.File(path); f != nil {
		return f.Whole()
	}
	return nil
}

// Listed returns the symbols of a file, in the order of the source.
func Listed(u *eval.Unit) (defs []eval.Def) {
	for id := range u.Decls {
		if u.Decls[id].Is(facts.Listed) {
			defs = append(defs, eval.Def{Unit: u, ID: facts.DeclID(id)})
		}
	}
	slices.SortStableFunc(defs, func(a, b eval.Def) int { return cmp.Compare(a.Decl().Start, b.Decl().Start) })
	return defs
}

// Around returns the nearest named definition around an expression, or its file.
func Around(at eval.Site) eval.Def { return eval.Def{Unit: at.Unit, ID: at.Unit.Listed(at.Expr().In)} }

// Enclosing returns the innermost symbol that spans a line.
func Enclosing(u *eval.Unit, line int) eval.Def { return Innermost(Listed(u), line) }

// Innermost is like [Enclosing], but chooses among some definitions of one file, in the order of its source.
func Innermost(defs []eval.Def, line int) (found eval.Def) {
	for _, d := range defs {
		u := d.Unit
		inPassing := d.Kind() == facts.Field && found.Ok() && found.Kind() == facts.Function && d.Within(found) // as in self.x = 1
		if u.Line(d.Decl().Start) <= line && line <= u.Line(d.Decl().End-1) && !inPassing {
			found = d
		}
	}
	return found
}

// Find returns the symbols that "Name", "Type.Name", "package.Name" or "FILE:LINE" can mean.
func (q *Query) Find(ctx context.Context, text string) ([]eval.Def, error) {
	if colon := strings.LastIndexByte(text, ':'); colon > 0 {
		if line, err := strconv.Atoi(text[colon+1:]); err == nil {
			return q.findAt(path.Clean(text[:colon]), line), nil
		}
	}
	text = strings.ReplaceAll(text, "::", ".")
	defs, err := q.Declarations(ctx, q.Files(), text[strings.LastIndexByte(text, '.')+1:])
	defs = eval.Keep(defs, func(d eval.Def) bool { return d.Is(facts.Listed) && d.Kind() != facts.Test && isCalled(d, text) })
	if exact := eval.Keep(defs, func(d eval.Def) bool { return Name(d) == text }); len(exact) > 0 && strings.Contains(text, ".") {
		defs = exact
	}
	// A type stands for its constructors, and one declaration for its overloads and assignments.
	return eval.Keep(defs, func(d eval.Def) bool {
		if d.Is(facts.Constructor) && slices.ContainsFunc(defs, q.NewEval().Owner(d).Same) {
			return false
		}
		if d.Is(facts.Forward) { // its definition stands for it
			return d.Language().Link(q.NewEval(), d.Site(0), eval.Target{Def: d}).Has(d)
		}
		return Principal(d) == d
	}), err
}

// Principal returns the declaration that stands for all the overload signatures of a function,
// or for all the assignments to a variable. Any other declaration stands for itself.
func Principal(d eval.Def) eval.Def {
	if d.Kind() == facts.Function && !d.Is(facts.Overload|facts.Setter) || d.Kind() == facts.Type || d.Decl().Receiver != 0 {
		return d
	}
	namesakes := eval.Keep(d.Parent().Children(d.Name()), func(other eval.Def) bool { return other.Kind() == d.Kind() })
	for _, other := range namesakes {
		if !other.Is(facts.Overload | facts.Setter) {
			return other
		}
	}
	if len(namesakes) > 0 {
		return namesakes[0]
	}
	return d
}

func isCalled(d eval.Def, text string) bool {
	name, file := Name(d), d.Unit.Source.Path
	if text == name || text == d.Name() {
		return true
	}
	qualifier, qualified := strings.CutSuffix(text, "."+name)
	if !qualified {
		return false
	}
	module := strings.TrimSuffix(file, path.Ext(file))
	return slices.ContainsFunc([]string{module, path.Dir(file), d.Unit.String(d.Unit.Package)}, func(home string) bool {
		return strings.HasSuffix("."+strings.ReplaceAll(home, "/", "."), "."+strings.ReplaceAll(qualifier, "/", "."))
	})
}

func (q *Query) findAt(path string, line int) []eval.Def {
	u := q.Whole(path)
	if u == nil {
		return nil
	}
	for _, d := range Listed(u) {
		if u.Line(d.Decl().Pos) == line {
			return []eval.Def{d}
		}
	}
	if d := Enclosing(u, line); d.Ok() {
		return []eval.Def{d}
	}
	return nil
}

// Declarations returns all that some files declare under a name, members included.
func (q *Query) Declarations(ctx context.Context, files []*eval.File, name string) ([]eval.Def, error) {
	words := wordsOf(name)
	found := make([][]eval.Def, len(files))
	err := q.Each(ctx, len(files), func(_ *eval.Eval, i int) {
		if files[i].MayHoldAny(words) {
			files[i].Focus(words) // whoever asks for declarations asks for their uses next
			found[i] = files[i].Declared(name)
		}
	})
	return slices.Concat(found...), err
}

package evidence

import (
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/symbol"
)

var constructorNames = []string{"constructor", "__init__", "__construct", "initialize"}

// current returns a definition of the base as it is in the head, if it is still there.
func (w *walk) current(s symbol.Symbol, side change.Side) Definition {
	if side == change.New {
		return Definition{s, side}
	}
	file := w.Files.Changed(change.Old, s.File)
	if file == nil {
		return Definition{s, change.New}
	}
	outline, _ := w.head.Outline(file.Path)
	for _, same := range []func(symbol.Symbol) bool{
		func(now symbol.Symbol) bool { return now.Name == s.Name && now.Signature == s.Signature },
		func(now symbol.Symbol) bool { return now.Name == s.Name },
	} {
		if i := slices.IndexFunc(outline, same); i >= 0 {
			return Definition{outline[i], change.New}
		}
	}
	return Definition{s, side}
}

// constructor returns the code that runs when d is called. For a type, that is its own constructor, else one that
// it inherits, else the type.
func (w *walk) constructor(d Definition) Definition {
	const farthest = 5 // ancestors
	for class, i := d, 0; d.Kind == symbol.Type && i <= farthest; i++ {
		onSide := w.Analysis().Side(class.Side)
		outline, _ := onSide.Outline(class.File)
		for _, s := range slices.Backward(outline) { // an implementation follows its overloads
			member, ok := strings.CutPrefix(s.Name, class.Name+".")
			if ok && isConstructorOf(class.Symbol, member) {
				return Definition{s, class.Side}
			}
		}
		edges, err := onSide.EdgesIn(w.ctx, class.File, class.Line, class.Line)
		w.check(err)
		parent := slices.IndexFunc(edges, func(e symbol.Edge) bool { return e.Relation == symbol.Inherits })
		if parent < 0 || w.Files.Withheld(edges[parent].To.File) {
			break
		}
		class.Symbol = edges[parent].To
	}
	return d
}

func isConstructorOf(class symbol.Symbol, member string) bool {
	return member == shortName(class) || slices.Contains(constructorNames, member)
}

// shortName returns "Method" for "Type.Method".
func shortName(s symbol.Symbol) string { return s.Name[strings.LastIndexByte(s.Name, '.')+1:] }

// outerFunctions returns the functions that a definition is nested in. A change to a closure is one to its maker too.
func (w *walk) outerFunctions(inner symbol.Symbol) (outer []symbol.Symbol) {
	outline, _ := w.head.Outline(inner.File)
	for _, s := range slices.Backward(outline) {
		holds := s.Offset < inner.Offset && s.Start <= inner.Start && inner.End <= s.End && s.Start < s.End
		if holds && s.Kind != symbol.Type && !s.TestCase {
			outer = append(outer, s)
		}
	}
	return outer
}

// isLocal reports whether an edge leads to a parameter or a local variable.
func (w *walk) isLocal(side change.Side, e symbol.Edge) bool {
	if e.To.File != e.File || e.To.Kind != symbol.Variable {
		return false
	}
	outline, _ := w.Analysis().Side(side).Outline(e.File)
	return !slices.Contains(outline, e.To)
}

func isFunction(s symbol.Symbol) bool { return s.Kind == symbol.Function || s.Kind == symbol.Method }

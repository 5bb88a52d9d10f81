package shape

import (
	"slices"
	"strings"

	"ripple/graph/internal/syntax"
)

// Fate is what the code around an expression does with its value.
type Fate uint8

// The fates of a value.
const (
	Unknown  Fate = iota
	Awaited       // await f()
	Dropped       // f();
	Returned      // return f()
	Yielded       // as the whole body of a lambda, which is passed to the function Name
	Stored        // in the variable Name; if that is "", in a field or a pattern
	Passed        // to the function Name
	Selected      // f().Name
	Consumed      // tested, compared, computed with or looped over
)

// Result is the fate of one value.
type Result struct {
	Fate Fate
	Name string
}

// ResultOf tells what becomes of the expression whose last name starts at pos, and which ends at end.
func (f *File) ResultOf(pos, end uint32) Result {
	n, ok := f.spanning(pos, end)
	if !ok {
		return Result{}
	}
	for f.handsOn(n) {
		n = n.Parent()
	}
	k, parent := f.kinds, n.Parent()
	switch kind := parent.Kind(); {
	case kind == "ERROR", kind == "", oneOf(kind, k.Unparsed), oneOf(n.Kind(), k.Unparsed):
		return Result{}
	case oneOf(kind, k.Awaits), oneOf(n.First().Kind(), k.Awaits), parent.Has("await"): // the last two are await f<T>() and for await
		return Result{Fate: Awaited}
	case oneOf(kind, k.Statements), parent.Has("void"):
		return Result{Fate: Dropped}
	case oneOf(kind, k.Returns):
		return Result{Fate: Returned}
	case oneOf(kind, k.Lambdas):
		return Result{Yielded, f.calleeOf(parent)}
	case oneOf(kind, k.Members) && parent.First() == n:
		return Result{Selected, parent.Field("name").Or(parent.Last()).Text()}
	case oneOf(kind, k.Assignments) && parent.First() != n:
		return Result{Stored, variableName(parent.Field("name").Or(parent.Field("pattern")).Or(parent.First()))}
	case oneOf(kind, k.Assignments): // it is the target
		return Result{}
	case oneOf(kind, k.Arguments), oneOf(kind, k.Tables):
		return Result{Passed, f.calleeOf(n)}
	}
	return Result{Fate: Consumed}
}

// handsOn reports whether a node's parent has the node's value, as (a), c ? a : b and b ?? a do.
func (f *File) handsOn(n syntax.Node) bool {
	parent := n.Parent()
	if slices.ContainsFunc([]string{"??", "||", "&&", "or", "and"}, parent.Has) {
		return parent.Last() == n
	}
	// Python's a if c else b has no fields.
	isBetween := parent.Has("if") && parent.First().Next() == n
	isCondition := n.FieldName() == "condition" || isBetween
	return oneOf(parent.Kind(), f.kinds.Wrappers) && !isCondition
}

func variableName(target syntax.Node) string {
	if target.IsLeaf() {
		return target.Text()
	}
	return ""
}

// calleeOf returns the last name of the function that is passed a node, be that in a literal, or "".
func (f *File) calleeOf(n syntax.Node) string {
	for n = n.Parent(); oneOf(n.Kind(), f.kinds.Wrappers) || oneOf(n.Kind(), f.kinds.Tables); {
		n = n.Parent()
	}
	if i := f.index(n.Start()); oneOf(n.Kind(), f.kinds.Arguments) && i > 0 {
		return f.leaves[i-1].Text()
	}
	return ""
}

// blanks are the values that stand for none.
const blanks = `nil null None NULL nullptr undefined default 0 0.0 false False "" '' string.Empty`

// IsGivenBlank reports whether the name at an offset is assigned a value that stands for none, as in self.cache = None.
func (f *File) IsGivenBlank(pos uint32) bool {
	n, ok := f.spanning(pos, pos+1)
	if ok && n.Following().Kind() == ":" && isBlank(n.Following().Following().Text()) { // in a literal
		return true
	}
	const maxDepth = 4
	for depth := 0; ok && depth < maxDepth; depth, n = depth+1, n.Parent() {
		if oneOf(n.Kind(), f.kinds.Assignments) {
			_, value, _ := strings.Cut(n.Text(), "=")
			isPlain := n.Has("=") // and no +=
			return isPlain && isBlank(value)
		}
	}
	return false
}

// IsLent reports whether code takes the address of the variable whose name is at an offset, and so may write it: scan(&c.name).
func (f *File) IsLent(pos uint32) bool {
	n, ok := f.spanning(pos, pos+1)
	for end := n; ok && n.Ok() && n.End() == end.End(); n = n.Parent() {
		text := n.Text()
		if strings.HasPrefix(text, "&mut ") || strings.HasPrefix(text, "ref ") || strings.HasPrefix(text, "out ") {
			return true
		}
		if strings.HasPrefix(text, "&") && !f.kinds.BorrowsToRead {
			return true
		}
	}
	return false
}

// StartsBlank reports whether the declaration in a range has no initial value, or one that stands for none.
func (f *File) StartsBlank(start, end uint32) bool {
	if f == nil {
		return false
	}
	_, value, hasValue := strings.Cut(string(f.tree.Source[start:end]), "=")
	return !hasValue || isBlank(value)
}

func isBlank(value string) bool { return oneOf(strings.Trim(value, " \t\r\n;"), blanks) }

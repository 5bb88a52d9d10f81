package lower

import (
	"bytes"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/syntax"
)

// Region notes a region that spans a node. A kind of 0 notes nothing.
func (b *Builder) Region(kind facts.RegionKind, n syntax.Node) {
	b.RegionAt(kind, "", n.Start(), n.End())
}

// RegionAt notes a region between two offsets. name is what a guard tests for, or "".
func (b *Builder) RegionAt(kind facts.RegionKind, name string, start, end uint32) {
	if kind != 0 {
		b.file.Regions = append(b.file.Regions, facts.Region{Kind: kind, Name: b.Str(name), Start: start, End: end})
	}
}

// LineRegion notes a region that spans one line: that of an offset, or one so many further down.
func (b *Builder) LineRegion(kind facts.RegionKind, offset uint32, further int) {
	src := b.tree.Source
	start, end := bytes.LastIndexByte(src[:offset], '\n')+1, int(offset)
	for i := range further + 1 {
		if i > 0 {
			start = end
		}
		line, _, _ := bytes.Cut(src[end:], []byte{'\n'})
		end = min(end+len(line)+1, len(src))
	}
	b.RegionAt(kind, "", uint32(start), uint32(end))
}

// Conditionals names the syntax by which a language lets a test decide what runs.
// Each field lists kinds of node, in the form that [OneOf] takes.
type Conditionals struct {
	// Operators join a test to other operands, or only wrap it: a && b, !a, (a).
	Operators string
	// Branches have a condition and the code that it chooses among.
	Branches string
	// Exits are the statements that leave a block, as return does.
	Exits string
}

// Guard notes that a test for a name guards the uses of that name in the code that runs only if the name is there:
// the rest of its condition, one of the branches, and the rest of the block if the other branch leaves early.
//
//	if not hasattr(x, "close"):
//	    return
//	x.close()
func (b *Builder) Guard(c Conditionals, kind facts.RegionKind, name string, test syntax.Node) {
	if name == "" {
		return
	}
	condition, isNegated := test, false
	for OneOf(condition.Parent().Kind(), c.Operators) {
		condition = condition.Parent()
		isNegated = isNegated != negates(condition)
	}
	b.RegionAt(kind, name, condition.Start(), condition.End())
	branch := condition.Parent()
	if !OneOf(branch.Kind(), c.Branches) {
		return
	}
	then := branch.Field("consequence").Or(branch.Field("body")).Or(branch.First())
	otherwise, end := max(then.End(), condition.End()), branch.End()
	if isNegated == branch.Has("unless") {
		b.RegionAt(kind, name, then.Start(), then.End())
		if last := branch.Last(); last != then && c.exits(last) {
			b.RegionAt(kind, name, end, branch.Parent().End())
		}
		return
	}
	if isElif := branch.FieldName() == "alternative"; isElif || c.exits(then) {
		end = branch.Parent().End()
	}
	b.RegionAt(kind, name, otherwise, end)
}

// negates reports whether an operator is true when its operand finds nothing, as !a and typeof a === "undefined" are.
func negates(operator syntax.Node) bool {
	isEqual, isUnequal := operator.Has("==") || operator.Has("==="), operator.Has("!=") || operator.Has("!==")
	if !isEqual && !isUnequal {
		return operator.Has("!") || operator.Has("not")
	}
	meansAbsent := func(n syntax.Node) bool { return OneOf(strings.Trim(n.Text(), `"'`), " undefined false nil ") }
	return isEqual == (meansAbsent(operator.First()) || meansAbsent(operator.Last()))
}

// exits reports whether a branch is an exit, or ends in one.
func (c Conditionals) exits(branch syntax.Node) bool {
	const maxDepth = 3 // an else, its block and its last statement
	for range maxDepth {
		if OneOf(branch.Kind(), c.Exits) || OneOf(firstWord(branch), " raise throw ") {
			return true
		}
		if OneOf(branch.Kind(), c.Branches) {
			return false
		}
		branch = branch.Last()
	}
	return false
}

// firstWord tells the exits that a grammar takes for calls or expressions, as Ruby's raise and PHP's throw are.
func firstWord(n syntax.Node) string {
	text := n.Text()
	word, _, _ := strings.Cut(text[:min(len(text), len("raise "))], " ")
	return word
}

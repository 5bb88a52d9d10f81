package lower

import (
	"bytes"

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

// LineRegion notes a region that spans the line of an offset, and some further lines.
func (b *Builder) LineRegion(kind facts.RegionKind, offset uint32, further int) {
	src := b.tree.Source
	start, end := bytes.LastIndexByte(src[:offset], '\n')+1, int(offset)
	for range further + 1 {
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

// Guard notes that a test for a name guards the uses of that name in the code that it controls: the other operands of
// its condition, the branches, and the rest of the block if a branch leaves early.
//
//	if not hasattr(x, "close"):
//	    return
//	x.close()
func (b *Builder) Guard(c Conditionals, kind facts.RegionKind, name string, test syntax.Node) {
	if name == "" {
		return
	}
	controlled := test
	for OneOf(controlled.Parent().Kind(), c.Operators) {
		controlled = controlled.Parent()
	}
	end := controlled.End()
	if branch := controlled.Parent(); OneOf(branch.Kind(), c.Branches) {
		controlled, end = branch, branch.End()
		if c.exitsEarly(branch) {
			end = branch.Parent().End()
		}
	}
	b.RegionAt(kind, name, controlled.Start(), end)
}

// exitsEarly reports whether one of a conditional's branches is an exit, or a block that ends in one.
func (c Conditionals) exitsEarly(conditional syntax.Node) bool {
	for branch := range conditional.Children() {
		if OneOf(branch.Kind(), c.Exits) || OneOf(branch.Last().Kind(), c.Exits) {
			return true
		}
	}
	return false
}

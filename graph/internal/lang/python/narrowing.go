package python

import (
	"slices"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

func (x *extractor) ifStatement(n syntax.Node) {
	allLeave := true
	for clause := n; clause.Ok(); {
		condition, block := clause.Field("condition"), clause.Field("consequence").Or(clause.Field("body"))
		x.expr(condition, nil)
		x.narrow(condition, true, block.Start(), block.End()+1, 0)
		x.block(block)
		// The other branches see the condition fail, and so does what follows if this one never gets there.
		end := n.End() + 1
		if last := block.Last().Kind(); allLeave && (leavesBlock(block) || last == "continue_statement" || last == "break_statement") {
			end = x.until
		} else {
			allLeave = false
		}
		x.narrow(condition, false, block.End(), end, 0)
		if clause == n {
			clause = n.Field("alternative")
		} else {
			clause = clause.Next()
		}
	}
}

// maxConditions bounds how far into a chain of conditions narrowing looks, and maxNarrowed how many dotted names it recalls.
const maxConditions, maxNarrowed = 6, 16

// tested returns the variable and the classes of isinstance(variable, classes).
func tested(n syntax.Node) (variable, classes syntax.Node, ok bool) {
	variable = n.Field("arguments").First()
	return variable, variable.Next(), n.Field("function").Text() == "isinstance" && variable.Kind() == "identifier"
}

// narrow refines, between two offsets, the variables whose class a condition tests.
func (x *extractor) narrow(n syntax.Node, holds bool, from, to uint32, depth int) {
	switch variable, classes, ok := tested(n); {
	case depth > maxConditions, x.owner == nil:
	case n.Kind() == "parenthesized_expression":
		x.narrow(n.First(), holds, from, to, depth+1)
	case n.Kind() == "not_operator":
		x.narrow(n.First(), !holds, from, to, depth+1)
	case n.Kind() == "boolean_operator" && n.Has("and") == holds:
		x.narrow(n.Field("left"), holds, from, to, depth+1)
		x.narrow(n.Field("right"), holds, from, to, depth+1)
	case holds && n.Field("function").Text() == "isinstance" && variable.Kind() == "attribute":
		x.narrowed = append(x.narrowed, narrowedPath{variable.Text(), x.alternatives(classes, 0), from, to})
	case ok && to > from:
		x.refine(variable, x.alternatives(classes, 0), holds, from, to)
	}
}

// narrowedPath is a dotted name that is known to be of some classes between two offsets.
type narrowedPath struct {
	text     string
	classes  facts.ExprID
	from, to uint32
}

// object lowers what comes before a dot.
func (x *extractor) object(n syntax.Node) facts.ExprID {
	value := x.expr(n, nil)
	for _, p := range slices.Backward(x.narrowed[max(len(x.narrowed)-maxNarrowed, 0):]) {
		if p.from <= n.Start() && n.Start() < p.to && p.text == n.Text() {
			return x.Of(facts.OpNarrow, value, p.classes)
		}
	}
	return value
}

func (x *extractor) refine(variable syntax.Node, classes facts.ExprID, holds bool, from, to uint32) {
	old := x.Name(variable, 0, 0)
	d := x.Define(facts.Local, variable, variable)
	d.From, d.To, d.Value = from, to, x.Word(facts.OpSpecial, excludeOp, old, x.Of(facts.OpCast, classes))
	if holds {
		d.Value = x.Of(facts.OpNarrow, old, classes)
	}
	x.Bind(d, x.scope)
}

// narrowHere refines the variable that a comprehension's condition tests, in the scope that follows it.
func (x *extractor) narrowHere(condition syntax.Node) {
	if variable, classes, ok := tested(condition); ok {
		x.Close()
		value := x.Of(facts.OpNarrow, x.Name(variable, 0, 0), x.alternatives(classes, 0))
		x.Open()
		x.Declare(facts.Local, variable, variable).Value = value
	}
}

// alternatives lowers a class, or a tuple of classes as their union.
func (x *extractor) alternatives(n syntax.Node, role facts.Role) facts.ExprID {
	switch n.Kind() {
	case "identifier":
		return x.Name(n, role, 0)
	case "attribute":
		return x.Member(x.alternatives(n.Field("object"), role), n.Field("attribute"), role, 0)
	case "dotted_name":
		id := x.Name(n.First(), role, 0)
		for part := n.First().Next(); part.Ok(); part = part.Next() {
			id = x.Member(id, part, role, 0)
		}
		return id
	case "tuple", "parenthesized_expression", "binary_operator":
		return x.Union(lower.Map(n, func(item syntax.Node) facts.ExprID { return x.alternatives(item, role) })...)
	}
	if role != 0 {
		x.expr(n, nil)
	}
	return 0
}

func (x *extractor) match(n syntax.Node) {
	subject := n.Field("subject")
	value := x.expr(subject, nil)
	for clause := range n.Field("body").Children() {
		block := clause.Field("consequence")
		x.within(block, func() {
			for pattern := clause.First(); pattern.Kind() == "case_pattern"; pattern = pattern.Next() {
				if class := x.pattern(pattern, value); class != 0 && subject.Kind() == "identifier" && x.owner != nil {
					x.refine(subject, class, true, pattern.End(), block.End()+1)
				}
			}
		})
		x.expr(clause.Field("guard"), nil)
		x.block(block)
	}
}

// pattern declares what a case captures from a value, and returns the class that it demands, if any.
func (x *extractor) pattern(n syntax.Node, value facts.ExprID) (class facts.ExprID) {
	switch n.Kind() {
	case "case_pattern":
		return x.pattern(n.First(), value)
	case "identifier":
		x.target(n, value, n, n.End())
	case "dotted_name":
		if n.Count() == 1 {
			return x.pattern(n.First(), value)
		}
		x.alternatives(n, facts.Read)
	case "as_pattern":
		if class = x.pattern(n.First(), value); class != 0 {
			value = x.Of(facts.OpCast, class)
		}
		x.pattern(n.Last(), value)
	case "union_pattern":
		return x.Union(lower.Map(n, func(option syntax.Node) facts.ExprID { return x.pattern(option, value) })...)
	case "class_pattern":
		class = x.alternatives(n.First(), facts.Read)
		for part := n.First().Next(); part.Ok(); part = part.Next() {
			if keyword := part.First(); keyword.Kind() == "keyword_pattern" {
				x.pattern(keyword.First().Next(), x.Member(x.Of(facts.OpCast, class), keyword.First(), facts.Read, 0))
			} else {
				x.pattern(part, 0)
			}
		}
	default:
		for part := range n.Children() {
			x.pattern(part, 0)
		}
	}
	return class
}

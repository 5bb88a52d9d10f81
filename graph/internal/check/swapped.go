package check

import (
	"fmt"
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
)

var shiftedArgument = check{
	name:     "shifted-argument",
	help:     "parameters are reordered, so a call that was not updated passes an argument to the wrong one",
	ofIntent: true,
	run:      findShiftedArguments,
}

func findShiftedArguments(p *pass) (found []evidence, err error) {
	seen := map[eval.Key]bool{}
	for _, s := range p.Symbols {
		callee, was, now := p.reordered(s)
		if !callee.Ok() || seen[callee.Key()] {
			continue
		}
		seen[callee.Key()] = true
		uses, err := p.Head.Uses(p.ctx, []eval.Def{callee}, nil)
		if err != nil {
			return nil, err
		}
		var calls []evidence
		for _, hit := range uses[0] {
			if fault := p.shiftFault(hit, was, now); fault != "" {
				calls = append(calls, failingUse(hit.Site, s, because(hit.Confidence != symbol.Exact, doubtInferred),
					"the parameters of %s were reordered, so the call in %s %s", query.Name(callee), query.Name(query.Around(hit.Site)), fault)...)
			}
		}
		found = append(found, fewest(calls)...)
	}
	return found, nil
}

// reordered returns what calls name, with its function on each side, if a symbol's change moves a parameter.
func (p *pass) reordered(s changed.Symbol) (callee, was, now eval.Def) {
	callee, was, now = s.After, s.Before, s.After
	if s.Def().Kind() == facts.Field || s.Def().Kind() == facts.Type { // a record makes its constructor out of its fields
		owner := p.typeAround(s)
		if !owner.Paired() {
			return eval.Def{}, was, now
		}
		callee, was, now = owner.After, constructorOfFields(owner.Before), constructorOfFields(owner.After)
	} else if !s.SignatureChanged() || s.How == impact.Renamed {
		return eval.Def{}, was, now
	}
	if !was.Ok() || !now.Ok() {
		return eval.Def{}, was, now
	}
	before, after := ownParams(was), ownParams(now)
	for i := range min(len(before), len(after)) {
		if isShifted(before, after, i) && !isMereRenaming(was, now) {
			return callee, was, now
		}
	}
	return eval.Def{}, was, now
}

func constructorOfFields(t eval.Def) eval.Def {
	for m := range t.AllChildren() {
		if isImplicitConstructor(m) {
			return m
		}
	}
	return eval.Def{}
}

// isShifted reports whether a position goes to another parameter than before. One that only has a new name is the same.
func isShifted(before, after []eval.Def, i int) bool {
	const notByPosition = facts.KeywordOnly | facts.Keywords | facts.Variadic
	was, now := bareName(before[i]), bareName(after[i])
	if was == now || was == "" || now == "" || before[i].Is(notByPosition) || after[i].Is(notByPosition) {
		return false
	}
	has := func(params []eval.Def, name string) bool {
		return slices.ContainsFunc(params, func(param eval.Def) bool { return bareName(param) == name })
	}
	return has(after, was) || has(before, now)
}

// bareName returns a name without its case and its marks, so that $from_id is fromId.
func bareName(d eval.Def) string { return bareWord(d.Name()) }

var marks = strings.NewReplacer("_", "", "$", "", "@", "")

func bareWord(name string) string { return strings.ToLower(marks.Replace(name)) }

// isMereRenaming reports whether the body has followed the new names, so that each position does what it did:
//
//	func less(a, b int) bool { return a < b }
//	func less(b, a int) bool { return b < a }
func isMereRenaming(was, now eval.Def) bool {
	positions := func(fn eval.Def) (used []int) {
		for _, at := range query.References(fn.Unit, fn.Decl().Body, fn.Decl().End) {
			if i := slices.IndexFunc(fn.Params(), func(param eval.Def) bool { return param.Name() == at.Name() }); i >= 0 && at.Head().Expr().Op == facts.OpName {
				used = append(used, i)
			}
		}
		return used
	}
	before := positions(was)
	return len(before) > 0 && was.Decl().BodyHash != now.Decl().BodyHash && slices.Equal(before, positions(now))
}

// shiftFault says which argument of an untouched call goes to another parameter now, or returns "".
func (p *pass) shiftFault(hit query.Hit, was, now eval.Def) string {
	at := hit.Site
	if !isDirect(hit) || !at.Expr().IsCall() {
		return ""
	}
	old, ok := p.untouched(at)
	if !ok {
		return ""
	}
	if use := p.base.Use(old); !use.Has(was) && !slices.ContainsFunc(use.Through, was.Same) && !use.Has(was.Parent()) { // it called another overload
		return ""
	}
	before, after, args := ownParams(was), ownParams(now), at.List()
	// Cart.add(cart, item) passes the receiver itself.
	if signatures := p.head.Signatures(at); len(signatures) == 1 && len(signatures[0].Params) > len(after) && len(args) > 0 {
		args = args[1:]
	}
	before, after = filledBy(before, len(args)), filledBy(after, len(args))
	for i, arg := range args[:min(len(args), len(before), len(after))] {
		if op := arg.Expr().Op; op == facts.OpNamed || op == facts.OpSpread {
			break
		}
		// The change may have mended the function to suit its callers.
		suitsNewOrder := bareWord(arg.Name()) == bareName(after[i])
		if isShifted(before, after, i) && !suitsNewOrder && !p.swapsEquals(at, args, i, before, after) {
			return fmt.Sprintf("now gives `%s` the argument meant for `%s`", after[i].Name(), before[i].Name())
		}
	}
	return ""
}

// filledBy drops the optional parameters that a number of arguments passes over. In def make(space = nil, depth), one argument is the depth.
func filledBy(params []eval.Def, arguments int) []eval.Def {
	isRequired := func(param eval.Def) bool {
		return !param.Is(facts.Optional | facts.KeywordOnly | facts.Keywords | facts.Variadic)
	}
	for i := len(params) - 1; i >= 0 && len(params) > arguments; i-- {
		if params[i].Is(facts.Optional) && slices.ContainsFunc(params[i:], isRequired) {
			params = slices.Delete(slices.Clone(params), i, i+1)
		}
	}
	return params
}

// swapsEquals reports whether a parameter gets the same as before, though from another position: move(here, here).
func (p *pass) swapsEquals(call eval.Site, args []eval.Site, i int, before, after []eval.Def) bool {
	j := slices.IndexFunc(before, func(param eval.Def) bool { return bareName(param) == bareName(after[i]) })
	written := p.shapes(call.Unit).Arguments(call.Expr().End)
	if extra := len(written) - len(args); j >= 0 && j < len(args) && extra >= 0 {
		return written[extra+i] == written[extra+j]
	}
	return false
}

// typeAround returns, on both sides, the type that a symbol is or lies in.
func (p *pass) typeAround(s changed.Symbol) changed.Symbol {
	if t := s.Def().Around(facts.Type); t.Ok() && t.Is(facts.Listed) {
		return p.Pair(t, s.Side())
	}
	return changed.Symbol{}
}

package check

import (
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/graph/internal/shape"
	"ripple/internal/data/change"
)

var ignoredParameter = check{
	name:     "ignored-parameter",
	help:     "a function stops using a parameter that its callers still pass",
	ofIntent: true,
	run:      findIgnoredParameters,
}

func findIgnoredParameters(p *pass) (found []evidence, err error) {
	for _, s := range p.Symbols {
		if !s.BodyChanged() || !isLogic(s.After) || s.After.Is(facts.Override|facts.Open) || s.After.Unit.Errors > 0 || mustKeepSignature(s.After) {
			continue
		}
		for i, param := range ownParams(s.After) {
			j := slices.IndexFunc(s.Before.Params(), func(old eval.Def) bool { return old.Name() == param.Name() })
			if j < 0 || strings.HasPrefix(param.Name(), "_") || isRead(s.After, param) || !isRead(s.Before, s.Before.Params()[j]) || p.isSpelledIn(s.After, param.Name()) {
				continue
			}
			caller, err := p.passing(s, i)
			if err != nil {
				return nil, err
			}
			if caller.Ok() && !p.overrides(s.After) {
				found = append(found, newEvidence(placeOf(param, change.New), s, nil, "%s no longer uses its parameter %s, which %s still passes",
					query.Name(s.After), param.Name(), query.Name(caller))...)
			}
		}
	}
	return found, nil
}

// mustKeepSignature reports whether others fix a function's parameters: a library's users, or its variants for other builds.
func mustKeepSignature(fn eval.Def) bool {
	return changed.IsPublished(fn) || fn.Unit.Condition != 0
}

// isRead reports whether a function has an expression with the name of one of its parameters.
func isRead(fn, param eval.Def) bool {
	return slices.ContainsFunc(fn.Unit.Exprs, func(x facts.Expr) bool {
		return x.Name == param.Decl().Name && x.Op == facts.OpName && param.Decl().Pos < x.Pos && x.Pos < fn.Decl().End
	})
}

// isSpelledIn reports whether a body has a name where facts miss it, as in a macro, or hands on all its arguments.
func (p *pass) isSpelledIn(fn eval.Def, name string) bool {
	name = strings.TrimPrefix(name, "$")
	return slices.ContainsFunc(p.shapes(fn.Unit).Tokens(fn.Decl().Body, fn.Decl().End), func(token shape.Token) bool {
		return token.Text == name || strings.Contains(token.Text, "{"+name) || isOneOf(token.Text, "super arguments locals func_get_args")
	})
}

// passing returns a function of the product that gives a symbol an argument at a position.
func (p *pass) passing(s changed.Symbol, position int) (eval.Def, error) {
	uses, err := p.Head.Uses(p.ctx, []eval.Def{s.After}, nil)
	if err != nil {
		return eval.Def{}, err
	}
	if slices.ContainsFunc(uses[0], func(hit query.Hit) bool { return hit.Role == facts.Read || hit.Via.Ok() }) { // it is a callback
		return eval.Def{}, nil
	}
	for _, hit := range uses[0] {
		if slices.ContainsFunc(p.head.Use(hit.Site).Through, func(d eval.Def) bool { return d.Is(facts.Forward) && changed.IsPublished(d) }) {
			break // a public header declares it
		}
		if isDirect(hit) && hit.Site.Expr().IsCall() && len(hit.Site.List()) > position && !hit.Site.In().IsTest() {
			return query.Around(hit.Site), nil
		}
	}
	return eval.Def{}, nil
}

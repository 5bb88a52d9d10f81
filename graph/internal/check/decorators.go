package check

import (
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// mayChangeSignature reports whether a decorator may have replaced a function by one that takes other arguments.
func mayChangeSignature(e *eval.Eval, fn eval.Def) bool {
	return slices.ContainsFunc(unknownDecorators(fn), func(at eval.Site) bool {
		b := e.Resolve(at)
		return at.Expr().IsCall() || len(b.Targets) != 1 || b.Likely || !isTransparent(b.Targets[0].Def)
	})
}

// isWrapped reports whether a function has a decorator that the language itself does not supply.
func isWrapped(fn eval.Def) bool { return len(unknownDecorators(fn)) > 0 }

// unknownDecorators leaves out those such as @staticmethod. In compiled code none can change a signature.
func unknownDecorators(fn eval.Def) (unknown []eval.Site) {
	if fn.Unit.Compiled() {
		return nil
	}
	for _, id := range fn.Unit.ExprList(fn.Decl().Decorators) {
		if at := fn.Site(id); !slices.Contains(fn.Language().Checks.PlainDecorators, at.Head().Name()) {
			unknown = append(unknown, at)
		}
	}
	return unknown
}

// isTransparent reports whether all that a decorator does with its function is to copy its name, and to call it
// with just the arguments that the wrapper was given:
//
//	def logged(f):
//	    @wraps(f)
//	    def wrapper(*args, **kwargs): return f(*args, **kwargs)
func isTransparent(decorator eval.Def) bool {
	u := decorator.Unit.Source.Whole()
	id := slices.IndexFunc(u.Decls, func(d facts.Decl) bool { return d.Pos == decorator.Decl().Pos && d.Kind == facts.Function })
	if id < 0 {
		return false
	}
	params := eval.Def{Unit: u, ID: facts.DeclID(id)}.Params()
	if len(params) != 1 {
		return false
	}
	isFunction := func(at eval.Site) bool {
		return at.Expr().Op == facts.OpName && slices.Contains(u.DeclList(at.Expr().List), params[0].ID)
	}
	forwarded := false
	for id := range facts.ExprID(len(u.Exprs)) {
		switch at := (eval.Site{Unit: u, ID: id}); {
		case !at.Expr().IsCall() || !at.In().Within(decorator):
		case isFunction(at.X()):
			if forwarded = forwardsParams(at); !forwarded {
				return false
			}
		case slices.ContainsFunc(at.List(), isFunction) && !slices.Contains(decorator.Language().Checks.Inspectors, at.Name()):
			return false
		}
	}
	return forwarded
}

// forwardsParams reports whether a call passes on the parameters of the function around it, in order, and nothing else.
// The wrapper must not touch them in any other way: it could take a keyword out, or put one in.
func forwardsParams(call eval.Site) bool {
	return slices.EqualFunc(call.List(), call.In().Params(), func(arg eval.Site, param eval.Def) bool {
		if !isVariadic(param) {
			return arg.Name() == param.Name() && !param.Is(facts.Optional)
		}
		uses := slices.DeleteFunc(named(call.Unit, param.Name()), func(at eval.Site) bool { return !at.In().Within(call.In()) })
		return arg.Expr().Op == facts.OpSpread && len(uses) == 1
	})
}

package check

import (
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// reshapes reports whether a decorator may have replaced a function by one that takes other arguments.
func reshapes(e *eval.Eval, fn eval.Def) bool {
	return slices.ContainsFunc(unknownDecorators(fn), func(at eval.Site) bool {
		b := e.Resolve(at)
		return at.Expr().IsCall() || len(b.Targets) != 1 || b.Likely || !passesOn(b.Targets[0].Def)
	})
}

// wrapped reports whether a function has a decorator that the language itself does not supply.
func wrapped(fn eval.Def) bool { return len(unknownDecorators(fn)) > 0 }

func unknownDecorators(fn eval.Def) (unknown []eval.Site) {
	for _, id := range fn.Unit.ExprList(fn.Decl().Decorators) {
		switch fn.Site(id).Head().Name() {
		case "staticmethod", "classmethod", "abstractmethod", "override", "overload", "final", "deprecated", "no_type_check",
			"cache", "lru_cache", "contextmanager", "asynccontextmanager", "property", "cached_property", "setter":
		default:
			if !compiled(fn.Unit.Source) {
				unknown = append(unknown, fn.Site(id))
			}
		}
	}
	return unknown
}

// passesOn reports whether all that a decorator does with its function is to copy its name, and to call it
// with just the arguments that the wrapper was given.
func passesOn(decorator eval.Def) bool {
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
			if forwarded = forwards(at); !forwarded {
				return false
			}
		case slices.ContainsFunc(at.List(), isFunction) && !slices.Contains([]string{"wraps", "update_wrapper", "cast", "iscoroutinefunction"}, at.Name()):
			return false
		}
	}
	return forwarded
}

// forwards reports whether a call passes on the parameters of the function around it, in order, and nothing else.
// The wrapper must not touch them in any other way: it could take a keyword out, or put one in.
func forwards(call eval.Site) bool {
	return slices.EqualFunc(call.List(), call.In().Params(), func(arg eval.Site, param eval.Def) bool {
		if !param.Is(facts.Variadic | facts.Keywords) {
			return arg.Name() == param.Name() && !param.Is(facts.Optional)
		}
		uses := slices.DeleteFunc(named(call.Unit, param.Name()), func(at eval.Site) bool { return !at.In().Within(call.In()) })
		return arg.Expr().Op == facts.OpSpread && len(uses) == 1
	})
}

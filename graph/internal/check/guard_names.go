package check

import (
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/graph/internal/shape"
)

// This file tells, for lost-guard, a guard from the rest that an endpoint spells.

const (
	// subjects are what a guard asks for.
	subjects = `(?:auth\w*|login|admin|staff|superuser|user|owner\w*|member\w*|token|key|session|access|signature|scopes?|roles?|permissions?|perms?|csrf|jwt)`
	// demands match a name that asks for one of them: requireAdmin, login_required, has_permission.
	demands = `\b(?:requires?|ensure|assert|verify|check|must|only|deny|has|is)\b.*\b` + subjects + `\b|\b` + subjects + ` (?:required|only|check|guard)\b|` +
		`\b(?:authenticate[d]?|authori[sz]ed?|logged in|signed in|rate limit\w*)\b|^(?:auth|can|cannot|guard)$`
)

var (
	// checksAccess matches what is a guard even in a body, and guardsAccess what is one around it: AuthGuard, [Secured], 'role:admin'.
	checksAccess = regexp.MustCompile(demands)
	guardsAccess = regexp.MustCompile(demands + `|\b(?:auth|auth[nz]|authed|authentication|authori[sz]ation|permissions?|perms?|guards?|guarded|csrf|secured|` +
		`protect|protected|jwt|throttle|superuser|antiforgery|forgery|granted|acl|rbac|current (?:\w+ )?user)\b|^(?:roles?|can|admin|verified)\b|^user passes test$`)
	// mayGuard matches the names that are guards if they stand around a handler.
	mayGuard = regexp.MustCompile(`\b(?:requires?|required|ensure|assert|verify|check|must|only|admin|staff|owner|allow\w*|policy|access|restrict\w*)\b`)
	// aboutAccess matches any name that may be part of a check.
	aboutAccess = regexp.MustCompile(`\b(?:perm\w*|auth\w*|allow\w*|access\w*|owne[dr]\w*|polic\w+|forbid\w*|den(?:y|ied)|visible|scoped?)\b`)
	// refuses matches the errors and the statuses with which a guard turns a request away.
	refuses    = regexp.MustCompile(`(?i)forbidden|unauthori[sz]ed|unauthenticated|permission(?:error|denied)|accessdenied|^40[13]$`)
	wordBreaks = regexp.MustCompile(`([a-z0-9])([A-Z])|[^A-Za-z0-9]+`)
)

// inWords spells requireAdmin and require_admin as "require admin". It returns "" for prose and for a path.
func inWords(name string) string {
	const maxLength = 40
	if len(name) > maxLength || strings.ContainsAny(name, " /") {
		return ""
	}
	return strings.TrimSpace(strings.ToLower(wordBreaks.ReplaceAllString(name, "$1 $2")))
}

func isGuardName(name string) bool { return guardsAccess.MatchString(inWords(name)) }

// isGuard reports whether a reference or a string that bears on an endpoint decides who gets through.
func (p *pass) isGuard(e *eval.Eval, at eval.Site) bool {
	x, words := at.Expr(), inWords(at.Name())
	switch {
	case x.Role == facts.Import, x.Role == facts.Annotation && at.In().Kind() == facts.Field: // private AuthService auth
		return false
	case isInBody(at) && !p.isRegistering(at):
		return p.isGuardInBody(e, at, at.In().Around(facts.Function))
	case x.Role == facts.Annotation && at.Unit.Compiled() && !isDeclarative(at): // the type of a parameter or of the result
		return false
	case guardsAccess.MatchString(words):
		return true
	case x.IsText():
		return false
	}
	callee := calleeOf(e, at)
	if !callee.Ok() {
		return false
	}
	return mayGuard.MatchString(words) || p.refusesRequests(callee)
}

func isInBody(at eval.Site) bool {
	fn := at.In().Around(facts.Function)
	return fn.Ok() && at.Expr().Pos >= fn.Decl().Body
}

// isOnTest reports whether an expression stands on the line of an if.
func (p *pass) isOnTest(at eval.Site) bool {
	return slices.ContainsFunc(p.tokensBeside(at), func(token shape.Token) bool { return isOneOf(token.Text, "if unless") })
}

func (p *pass) tokensBeside(at eval.Site) []shape.Token {
	line := at.Unit.Line(at.Expr().Pos)
	return p.shapes(at.Unit).Tokens(query.Span(at.Unit, line, line))
}

// isGuardInBody knows a test of the user, and a call that is made for no result:
//
//	if not user.is_admin: abort(403)
//	same_tenant(user)  # raises Forbidden
func (p *pass) isGuardInBody(e *eval.Eval, at eval.Site, fn eval.Def) bool {
	const firstLines = 3
	x, words := at.Expr(), inWords(at.Name())
	isEarly := at.Unit.Line(x.Pos)-at.Unit.Line(fn.Decl().Body) <= firstLines
	switch {
	case x.IsText():
		return false
	case checksAccess.MatchString(words):
		isFirstCall := x.IsCall() && isEarly
		return isFirstCall || p.isDecisive(at)
	case !x.IsCall() || !isEarly:
		return false
	}
	callee := calleeOf(e, at)
	if !callee.Ok() || !isShort(callee) || !p.isDecisive(at) {
		return false
	}
	return p.refusesRequests(callee) || p.throws(callee)
}

// isDecisive reports whether a value is tested on its line, or is that of a call which is made only for its effect.
func (p *pass) isDecisive(at eval.Site) bool {
	if p.isOnTest(at) {
		return true
	}
	x := at.Expr()
	isKept := slices.ContainsFunc(p.tokensBeside(at), func(token shape.Token) bool { return token.Pos < x.Pos && isOneOf(token.Text, "= := return") })
	fate := p.shapes(at.Unit).ResultOf(x.Pos, max(x.End, x.Pos+1)).Fate
	return x.IsCall() && !isKept && fate != shape.Passed && fate != shape.Selected
}

// calleeOf returns the one function of the repository that a reference names, if there is one.
func calleeOf(e *eval.Eval, at eval.Site) eval.Def {
	if b := e.Resolve(at.Head()); len(b.Targets) == 1 && !b.Targets[0].IsStub() && b.Targets[0].Kind() == facts.Function {
		return b.Targets[0].Def
	}
	return eval.Def{}
}

// isShort reports whether a function may do nothing but guard. A long one does the work, and refuses on the side.
func isShort(fn eval.Def) bool {
	const maxLines = 15
	return fn.Unit.Line(fn.Decl().End)-fn.Unit.Line(fn.Decl().Pos) <= maxLines
}

// refusesRequests reports whether a short function spells an error or a status that turns a request away.
func (p *pass) refusesRequests(fn eval.Def) bool {
	return isShort(fn) && slices.ContainsFunc(p.shapes(fn.Unit).Tokens(fn.Decl().Body, fn.Decl().End), func(token shape.Token) bool { return refuses.MatchString(token.Text) })
}

// Package entry finds the places where a program starts to run: mains, HTTP routes, CLI commands and handlers.
//
// Invariant: it goes by the shapes that frameworks share, as the neutral facts spell them, and needs no
// framework's source. Test code has no entry points.
package entry

import (
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/impact"
)

// Point is one entry point.
type Point struct {
	Way   impact.Way
	Label string
	// At is the definition that declares or registers it, and Line is where.
	At   eval.Def
	Line int
	// Runs lists what it runs, middleware first: functions, lambdas, classes, or a file for its top level.
	Runs []eval.Def
}

// Describe returns the point as plain data, named for its last handler and placed where it is declared or registered.
func (p Point) Describe() impact.Entry {
	last := p.Runs[len(p.Runs)-1]
	s := query.Symbol(eval.Def{Unit: last.Unit, ID: last.Unit.Listed(last.ID)})
	s.File, s.Line = p.At.Unit.Source.Path, p.Line
	return impact.Entry{Symbol: s, Way: p.Way, Label: p.Label}
}

// In returns the entry points of a file, in the order of its lines.
func In(e *eval.Eval, u *eval.Unit) []Point {
	points := Declared(e, eval.Def{Unit: u})
	for _, d := range query.Listed(u) {
		points = append(points, Declared(e, d)...)
	}
	points = append(points, Registered(e, u)...)
	slices.SortStableFunc(points, func(a, b Point) int { return a.Line - b.Line })
	return points
}

// Through returns the entry points that run a reference, or that it is handed to.
func Through(e *eval.Eval, at eval.Site, of eval.Def) (points []Point) {
	for _, p := range Registered(e, at.Unit) {
		if slices.ContainsFunc(p.Runs, func(run eval.Def) bool { return run.Same(of) || !run.Is(facts.Listed) && at.In().Within(run) }) {
			points = append(points, p)
		}
	}
	return points
}

// oneOf reports whether a name is among some words, whatever its case.
func oneOf(name, words string) bool {
	return name != "" && strings.Contains(" "+words+" ", " "+strings.ToLower(name)+" ")
}

const verbs = "get post put patch delete head options trace"

// text returns the first string among a call's arguments that is not named, or that has one of some names.
func text(call eval.Site, names string) (string, bool) {
	if !call.Expr().IsCall() {
		return "", false
	}
	for i, arg := range call.List() {
		if arg.Expr().Op == facts.OpNamed && oneOf(arg.Name(), names) {
			arg = arg.X()
		} else if i > 0 {
			continue
		}
		if found := stringsIn(arg); len(found) > 0 {
			return found[0], true
		}
	}
	return "", false
}

// stringsIn returns the text of a string, of a constant that holds one, or of each one in a list.
func stringsIn(at eval.Site) (found []string) {
	switch x := at.Expr(); x.Op {
	case facts.OpString:
		return []string{at.Name()}
	case facts.OpName:
		for _, id := range at.Unit.DeclList(x.List) {
			if value := at.In().Site(at.Unit.Decls[id].Value); value.Expr().Op == facts.OpString {
				return []string{value.Name()}
			}
		}
	case facts.OpTuple, facts.OpUnion, facts.OpBuiltin:
		for _, item := range at.List() {
			found = append(found, stringsIn(item)...)
		}
	}
	return found
}

// methodsOf returns the HTTP methods that a call's named arguments list, or else a default.
func methodsOf(call eval.Site, otherwise string) string {
	for _, arg := range call.List() {
		if arg.Expr().Op != facts.OpNamed || !oneOf(arg.Name(), "method methods") {
			continue
		}
		if listed := stringsIn(arg.X()); len(listed) > 0 {
			return strings.Join(listed, "|")
		}
		if oneOf(arg.X().Name(), verbs) {
			return arg.X().Name()
		}
	}
	return otherwise
}

// route spells a method and the parts of a path.
func route(method string, parts ...string) string {
	joined := ""
	for _, part := range parts {
		if part != "" {
			joined = strings.TrimSuffix(joined, "/") + "/" + strings.TrimPrefix(part, "/")
		}
	}
	if joined == "" {
		joined = "/"
	}
	return strings.TrimSpace(strings.ToUpper(method) + " " + joined)
}

// prefixOf returns the path that a router was made with, as far as its own file shows.
func prefixOf(router eval.Site) (prefix string) {
	const maxNesting = 12
	for range maxNesting {
		switch x := router.Expr(); {
		case x.Op == facts.OpName && len(router.Unit.DeclList(x.List)) > 0:
			router = router.In().Site(router.Unit.Decls[router.Unit.DeclList(x.List)[0]].Value)
		case x.IsCall():
			own, _ := text(router, "prefix url_prefix")
			if name := router.Head().Name(); oneOf(name, "group mapgroup basepath pathprefix prefix scope apirouter route") {
				prefix = strings.TrimSuffix(own, "/") + prefix
			} else if name == "Blueprint" {
				prefix = strings.TrimSuffix(named(router, "url_prefix"), "/") + prefix
			}
			router = router.Head().X()
		default:
			return prefix
		}
	}
	return prefix
}

// named returns the string that a call passes under a name.
func named(call eval.Site, name string) string {
	for _, arg := range call.List() {
		if arg.Expr().Op == facts.OpNamed && arg.Name() == name {
			return strings.Join(stringsIn(arg.X()), " ")
		}
	}
	return ""
}

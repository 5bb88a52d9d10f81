package entry

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/impact"
)

type registeredKey struct{ unit *eval.Unit }

// Registered returns the entry points that a file makes by handing a function to a router, a parser or a runtime.
func Registered(e *eval.Eval, u *eval.Unit) []Point {
	return eval.Memo(eval.Def{Unit: u}.World(), registeredKey{u}, func() (points []Point) {
		if u.Source.IsTest() {
			return nil
		}
		for id := range facts.ExprID(len(u.Exprs)) {
			var p Point
			switch at := (eval.Site{Unit: u, ID: id}); {
			case at.Expr().IsCall() && at.Expr().Role != 0:
				p = called(e, at)
			case at.Expr().Role == facts.Write && oneOf(at.Name(), "run rune action"):
				p = assigned(e, at)
			}
			if p.At = query.Around(eval.Site{Unit: u, ID: id}); len(p.Runs) > 0 && !query.IsTest(p.At) {
				p.Line = u.Line(u.Exprs[id].Pos)
				points = append(points, p)
			}
		}
		return points
	})
}

const (
	// mounts take a path and a handler, and say nothing of the method.
	mounts = "handle handlefunc any all use route match add_url_rule add_route add_api_route map on method methodfunc"
	// clients are the receivers whose get and post send a request.
	clients = "axios http https client httpclient request requests session agent superagent $ jquery fetch got ky cy cache api_client"
)

// called returns the entry point that a call registers. It runs nothing if there is none.
func called(e *eval.Eval, call eval.Site) Point {
	name, receiver, args := strings.ToLower(call.Name()), call.Head().X(), call.List()
	verb := strings.TrimPrefix(strings.TrimPrefix(name, "map"), "add_")
	first, spelt := text(call, pathNames)
	switch {
	case len(args) == 0:
	case oneOf(verb, verbs) && !oneOf(receiver.Name(), clients):
		if strings.HasPrefix(first, "/") || spelt && (first == "*" || first == "" || prefixOf(receiver) != "") {
			return Point{Way: impact.Route, Label: route(verb, prefixOf(receiver), nestedIn(call), first), Runs: handlersIn(e, args[1:])}
		}
		if prefix := prefixOf(receiver); !spelt && receiver.Expr().IsCall() && prefix != "" { // as in route("/x").get(f)
			return Point{Way: impact.Route, Label: route(verb, prefix), Runs: handlersIn(e, args)}
		}
	case oneOf(name, mounts) && spelt:
		return mounted(e, call, first)
	case oneOf(name, "path re_path url") && spelt && strings.Contains(call.Unit.Source.Path, "urls"):
		return Point{Way: impact.Route, Label: route("", strings.Trim(first, "^$")), Runs: handlersIn(e, args[1:])}
	case name == "action" && commandOf(receiver) != "", name == "set_defaults":
		return Point{Way: impact.Command, Label: strings.TrimSpace("command " + commandOf(receiver)), Runs: handlersIn(e, args)}
	case name == "command" && spelt && len(args) > 1 && receiver.ID != 0 && !args[len(args)-1].Expr().IsCall() && call.Language().Rules.Dynamic:
		runs := handlersIn(e, args[len(args)-1:])
		return Point{Way: impact.Command, Label: "command " + firstWord(first), Runs: runs}
	case oneOf(name, "createserver serve listenandserve") && oneOf(receiver.Name(), "http https deno"), name == "start" && receiver.Name() == "lambda":
		return Point{Way: impact.Handler, Label: receiver.Name() + "." + call.Name(), Runs: handlersIn(e, args[len(args)-1:])}
	}
	return Point{}
}

// mounted reads a call that takes a path, perhaps after a method or with one in it, and then handlers.
func mounted(e *eval.Eval, call eval.Site, first string) Point {
	method, args := methodsOf(call, ""), call.List()[1:]
	if verb, rest, _ := strings.Cut(first, " "); oneOf(verb, verbs) {
		if method, first = verb, rest; rest == "" && len(args) > 0 {
			first = strings.Join(stringsIn(args[0]), "")
		}
	}
	if len(args) == 1 && args[0].Expr().IsCall() && oneOf(args[0].Name(), verbs) { // as in route("/x", get(f))
		method = args[0].Name()
	}
	runs := handlersIn(e, args)
	if !strings.HasPrefix(first, "/") || isGroup(call) && slices.ContainsFunc(runs, func(d eval.Def) bool { return !d.Is(facts.Listed) }) {
		return Point{}
	}
	return Point{Way: impact.Route, Label: route(method, prefixOf(call.Head().X()), nestedIn(call), first), Runs: runs}
}

func isGroup(call eval.Site) bool { return oneOf(call.Name(), "route group") }

// nestedIn returns the paths of the groups whose lambdas a call lies in.
func nestedIn(call eval.Site) (prefix string) {
	if call.In().ID == call.Unit.Listed(call.In().ID) {
		return ""
	}
	around := func(arg eval.Site) bool {
		return arg.Expr().Op == facts.OpDecl && call.In().Within(eval.Def{Unit: arg.Unit, ID: facts.DeclID(arg.Expr().N())})
	}
	for id := range call.ID {
		if group := call.In().Site(id); group.Expr().IsCall() && isGroup(group) && slices.ContainsFunc(group.List(), around) {
			own, _ := text(group, "")
			prefix += strings.TrimSuffix(own, "/")
		}
	}
	return prefix
}

// commandOf returns the name in the nearest command("name") of a chain of calls, or "program" at its root.
func commandOf(at eval.Site) string {
	const maxChain = 60
	for range maxChain {
		switch x := at.Expr(); {
		case x.IsCall() && oneOf(at.Name(), "command add_parser"):
			name, _ := text(at, "name")
			return cmp.Or(firstWord(name), "program")
		case x.IsCall():
			at = at.Head().X()
		case oneOf(at.Name(), "program"):
			return "program"
		case x.Op == facts.OpName && len(at.Unit.DeclList(x.List)) > 0:
			at = at.In().Site(at.Unit.Decls[at.Unit.DeclList(x.List)[0]].Value)
		default:
			return ""
		}
	}
	return ""
}

func firstWord(s string) string {
	word, _, _ := strings.Cut(s, " ")
	return word
}

// handlersIn returns the functions among some arguments, in wrappers too. A call that wraps none is taken to make one.
func handlersIn(e *eval.Eval, args []eval.Site) (runs []eval.Def) {
	for _, arg := range args {
		switch x := arg.Expr(); {
		case x.Op == facts.OpNamed:
			runs = append(runs, handlersIn(e, []eval.Site{arg.X()})...)
		case x.Op == facts.OpDecl:
			if d := (eval.Def{Unit: arg.Unit, ID: facts.DeclID(x.N())}); d.Kind() == facts.Function {
				runs = append(runs, d)
			}
		case x.IsCall() && arg.Name() == "as_view":
			runs = append(runs, targets(e, arg.Head().X(), facts.Type)...)
		case x.IsCall():
			runs = append(append(runs, targets(e, arg, facts.Function)...), handlersIn(e, arg.List())...)
			if chained := arg.Head().X(); chained.Expr().IsCall() {
				runs = append(runs, handlersIn(e, []eval.Site{chained})...)
			}
		case x.Op == facts.OpName || x.Op == facts.OpMember:
			runs = append(runs, targets(e, arg, facts.Function)...)
		}
	}
	return runs
}

// targets returns the definitions of one kind that a reference names, or that the variable which it names holds.
func targets(e *eval.Eval, at eval.Site, kind facts.Kind) (defs []eval.Def) {
	for _, t := range e.Resolve(at.Head()).Targets {
		if t.Kind() == kind && !t.IsStub() {
			return []eval.Def{t.Def}
		}
		if value := t.Site(t.Decl().Value); kind == facts.Function && t.Kind() != facts.Type && !t.IsStub() {
			if v := e.DeclValue(t.Def); v.Kind == eval.KindFunc && !v.Def.IsStub() && v.Def.Decl().Body < v.Def.Decl().End {
				defs = append(defs, v.Def)
			} else if value.Expr().IsCall() && slices.ContainsFunc(value.List(), func(arg eval.Site) bool { return arg.Expr().Op == facts.OpDecl }) {
				defs = append(defs, t.Def) // a wrapped lambda
			}
		}
	}
	return defs
}

// assigned returns the command that a field such as Run is given a function for. The facts do not tie a field
// of a literal to its value, so that is what follows it on its line, and the name is the nearest one before it.
func assigned(e *eval.Eval, field eval.Site) Point {
	u, pos := field.Unit, field.Expr().Pos
	if !slices.ContainsFunc(u.Exprs, func(x facts.Expr) bool {
		return x.Op == facts.OpModule && (strings.Contains(u.String(x.Name), "/cobra") || strings.Contains(u.String(x.Name), "/cli"))
	}) {
		return Point{}
	}
	p := Point{Way: impact.Command}
	_, end := query.Span(u, u.Line(pos), u.Line(pos))
	for id := range facts.DeclID(len(u.Decls)) {
		if d := (eval.Def{Unit: u, ID: id}); d.Kind() == facts.Function && pos < d.Decl().Start && d.Decl().Start < end {
			p.Runs, end = append(p.Runs, d), d.Decl().Start
		}
	}
	for _, value := range query.References(u, pos+1, end) {
		if value.Expr().Role == facts.Write {
			break
		}
		p.Runs = append(targets(e, value, facts.Function), p.Runs...)
	}
	p.Label = "command " + cmp.Or(nameNear(field), query.Name(query.Around(field)))
	return p
}

var givenWord = regexp.MustCompile(`^\w+\s*[:=]\s*["\x60]([^\s"\x60]+)`)

// nameNear returns the name of the command that a field belongs to: from the same literal, or else the last one before it.
func nameNear(field eval.Site) string {
	var found eval.Site
	for id := range facts.ExprID(len(field.Unit.Exprs)) {
		key := eval.Site{Unit: field.Unit, ID: id}
		if key.Expr().Role != facts.Write || !oneOf(key.Name(), "use name") {
			continue
		}
		if key.Expr().X == field.Expr().X {
			found = key
			break
		}
		if key.Name() == "Use" && id < field.ID && query.Around(key) == query.Around(field) {
			found = key
		}
	}
	content, _ := field.Unit.Source.Read(nil)
	if found.ID != 0 && int(found.Expr().Pos) < len(content) {
		if m := givenWord.FindSubmatch(content[found.Expr().Pos:]); m != nil {
			return string(m[1])
		}
	}
	return ""
}

package entry

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/impact"
)

// Declared returns the entry points that a definition or a file is by its own name, place or decorators.
func Declared(e *eval.Eval, d eval.Def) (points []Point) {
	if query.IsTest(d) {
		return nil
	}
	add := func(way impact.Way, label string) {
		if way != "" {
			points = append(points, Point{way, label, d, d.Unit.Line(d.Decl().Pos), []eval.Def{d}})
		}
	}
	switch {
	case d.ID == 0:
		if line := scriptLine(d); line > 0 {
			points = append(points, Point{impact.Main, "main", d, line, []eval.Def{d}})
		}
	case d.Kind() == facts.Function && !d.Is(facts.Overload):
		for _, decorator := range decorators(d) {
			add(decorated(d, decorator))
		}
		if len(points) == 0 && !d.Is(facts.Abstract|facts.Constructor) {
			add(conventional(e, d))
		}
	case d.Kind() == facts.Constant || d.Kind() == facts.Variable:
		add(exported(d))
	}
	return points
}

var runAsMain = regexp.MustCompile(`(?m)^if\s*\(?\s*(?:__name__\s*==\s*.__main__|require\.main\s*===?\s*module|import\.meta\.main|__FILE__\s*==\s*\$(?:0|PROGRAM_NAME))`)

// scriptLine returns the line that shows a file to be run as a program, or 0.
func scriptLine(file eval.Def) int {
	if !file.Language().Rules.Dynamic {
		return 0
	}
	content, _ := file.Unit.Source.Read(nil)
	if at := runAsMain.FindIndex(content); at != nil {
		return 1 + bytes.Count(content[:at[0]], []byte("\n"))
	}
	if bytes.HasPrefix(content, []byte("#!")) || strings.HasPrefix(path.Base(file.Unit.Source.Path), "__main__.") {
		return 1
	}
	return 0
}

func decorators(d eval.Def) (sites []eval.Site) {
	for _, id := range d.Unit.ExprList(d.Decl().Decorators) {
		sites = append(sites, d.Site(id))
	}
	return sites
}

const (
	pathNames = "path value rule template"
	handlers  = "task shared_task periodic_task receiver scheduled cron eventlistener kafkalistener rabbitlistener jmslistener sqslistener " +
		"messagemapping messagepattern eventpattern subscribemessage onevent exceptionhandler errorhandler exception_handler " +
		"before_request after_request teardown_request on_event middleware querymapping mutationmapping"
)

// decorated returns the entry point that one decorator or annotation makes of a function.
func decorated(d eval.Def, decorator eval.Site) (impact.Way, string) {
	head := decorator.Head()
	name := strings.ToLower(head.Name())
	own, hasPath := text(decorator, pathNames)
	verb := strings.TrimPrefix(strings.TrimSuffix(name, "mapping"), "http")
	// A member such as app.get has its router before it. A bare one belongs to a controller, or spells a path.
	routes := strings.HasPrefix(own, "/") || head.Expr().Op == facts.OpName && d.Parent().Kind() == facts.Type && name != head.Name() || hasPath && own == ""
	switch {
	case d.Is(facts.Abstract) && !strings.HasSuffix(name, "mapping"): // a client's interface
	case oneOf(verb, verbs+" websocket all") && routes:
		return impact.Route, route(verb, prefixOf(head.X()), pathOf(d.Parent()), cmp.Or(own, pathOf(d)))
	case oneOf(name, "route api_route requestmapping") && routes && !slices.ContainsFunc(decorators(d), isVerb):
		return impact.Route, route(methodsOf(decorator, ""), prefixOf(head.X()), pathOf(d.Parent()), own)
	case oneOf(name, "command group callback") && (head.Expr().Op == facts.OpMember || name == "command"):
		given, _ := text(decorator, "name")
		return impact.Command, "command " + cmp.Or(given, d.Name())
	case oneOf(name, handlers):
		return impact.Handler, "@" + head.Name() + " " + query.Name(d)
	}
	return "", ""
}

func isVerb(decorator eval.Site) bool {
	name, isHTTP := strings.CutPrefix(decorator.Head().Name(), "Http")
	return isHTTP && oneOf(name, verbs)
}

// pathOf returns the path that an annotation gives to a controller, or to a method apart from its verb.
func pathOf(d eval.Def) string {
	for _, decorator := range decorators(d) {
		if name := decorator.Head().Name(); oneOf(name, "requestmapping controller path route") {
			if own, ok := text(decorator, pathNames); ok && (d.Kind() == facts.Type || decorator.Head().Expr().Op == facts.OpName) {
				return own
			}
		}
	}
	return ""
}

// conventional returns the entry point that a function is by its name, and by that of its class or a supertype.
func conventional(e *eval.Eval, d eval.Def) (impact.Way, string) {
	name, owner := d.Name(), e.Owner(d)
	switch {
	case d.Parent().Around(facts.Function).Ok():
	case oneOf(name, "main") && (!owner.Ok() || d.Is(facts.Static)):
		// Where a file runs from its top, main is only a name. Where packages are folders, only one of them is a program.
		if rules := d.Language().Rules; !rules.Dynamic && (!rules.Embedding || d.Unit.String(d.Unit.Package) == "main" && name == "main") {
			return impact.Main, "main"
		}
	case !owner.Ok():
		return exported(d)
	case name == "ServeHTTP", name == "handleRequest" && extends(owner, "Handler"):
		return impact.Handler, query.Name(d)
	case strings.HasPrefix(name, "do") && oneOf(name[2:], verbs) && extends(owner, "Servlet"),
		strings.HasPrefix(name, "do_") && extends(owner, "RequestHandler"):
		return impact.Route, strings.ToUpper(strings.TrimLeft(name[2:], "_")) + " " + owner.Name()
	case oneOf(name, verbs) && extends(owner, "View", "Resource", "RequestHandler", "Endpoint"):
		return impact.Route, strings.ToUpper(name) + " " + owner.Name()
	case oneOf(name, "list create retrieve update partial_update destroy") && extends(owner, "ViewSet"), isAction(d, owner):
		return impact.Route, query.Name(d)
	case name == "handle" && extends(owner, "BaseCommand"):
		return impact.Command, "command " + strings.TrimSuffix(path.Base(d.Unit.Source.Path), path.Ext(d.Unit.Source.Path))
	case oneOf(name, "run call execute handle") && isCommand(owner):
		return impact.Command, "command " + commandName(owner)
	case name == "perform" && strings.HasSuffix(owner.Name(), "Job"), d.Is(facts.Exported) && isRPC(d, owner):
		return impact.Handler, query.Name(d)
	}
	return "", ""
}

// extends reports whether a class names a supertype that has one of some endings.
func extends(t eval.Def, endings ...string) bool {
	return slices.ContainsFunc(t.Unit.ExprList(t.Decl().Supers), func(id facts.ExprID) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(t.Site(id).Head().Name(), ending) })
	})
}

// isAction knows the controllers whose public methods are routed by name from a table elsewhere.
func isAction(d, owner eval.Def) bool {
	return strings.Contains(strings.ToLower("/"+d.Unit.Source.Dir()+"/"), "/controllers/") && strings.HasSuffix(owner.Name(), "Controller") &&
		extends(owner, "Controller") && d.Language().Rules.Dynamic && !d.Is(facts.Private|facts.Protected|facts.Static) && !strings.HasPrefix(d.Name(), "_")
}

func isCommand(t eval.Def) bool {
	return extends(t, "CommandLineRunner", "CliktCommand") || slices.ContainsFunc(decorators(t), func(at eval.Site) bool { return oneOf(at.Head().Name(), "command ascommand") })
}

func commandName(t eval.Def) string {
	for _, decorator := range decorators(t) {
		if name, ok := text(decorator, "name"); ok {
			return name
		}
	}
	return t.Name()
}

// isRPC knows the methods of a gRPC service by the generated base that their class builds on.
func isRPC(d, owner eval.Def) bool {
	return !strings.HasPrefix(d.Name(), "_") && slices.ContainsFunc(owner.Unit.ExprList(owner.Decl().Supers), func(id facts.ExprID) bool {
		base := owner.Site(id).Head().Name()
		return strings.HasPrefix(base, "Unimplemented") && strings.HasSuffix(base, "Server") || strings.HasSuffix(base, "Servicer") || strings.HasSuffix(base, "ImplBase")
	})
}

// exported returns the entry point that a top-level name is for a platform that loads its file.
func exported(d eval.Def) (impact.Way, string) {
	file, name := "/"+d.Unit.Source.Path, d.Name()
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	below := func(folder string) string { return file[strings.LastIndex(file, folder)+len(folder):] }
	switch {
	case d.Parent().ID != 0 || !d.Is(facts.Exported) || !d.Language().Rules.Dynamic:
	case oneOf(name, verbs) && name == strings.ToUpper(name) && stem == "route" && strings.Contains(file, "/app/"):
		return impact.Route, route(name, strings.TrimSuffix(path.Dir(below("/app/")), "."))
	case oneOf(name, verbs) && name == strings.ToUpper(name) && stem == "+server" && strings.Contains(file, "/routes/"):
		return impact.Route, route(name, strings.TrimSuffix(path.Dir(below("/routes/")), "."))
	case oneOf(name, "handler default") && strings.Contains(file, "/pages/api/"):
		return impact.Route, route("", "api", strings.TrimSuffix(strings.TrimSuffix(below("/pages/api/"), path.Ext(file)), "index"))
	case name == "lambda_handler", name == "handler" && len(d.Params()) > 0 && d.Params()[0].Name() == "event":
		return impact.Handler, name
	}
	return "", ""
}

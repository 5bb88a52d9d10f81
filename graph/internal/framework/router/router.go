// Package router describes the shape that most HTTP routers share, such as Express, Gin, chi, Flask, FastAPI, axum and Slim:
// a call or a decorator that is named for a method, with a path and a handler.
//
// It asks for no import, because applications wrap their routers and hand them from file to file. The leading slash
// and the handler are its evidence. It comes last in the list, so a framework's own rows win.
package router

import (
	"cmp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
)

// Framework holds the rows.
var Framework = &link.Framework{
	Declares: []link.Rule{
		// app.get("/users", list)
		{Call: verbCalls, If: hasPath, As: link.Route, Finds: registered(link.Verb, ownPath, 1)},
		// app.route("/users").get(list), web::resource("/users").route(web::get().to(list))
		{Call: verbCalls + " route to HandlerFunc", If: followsPath, As: link.Route, Finds: byMethod(link.Text(""), 0)},
		// mux.HandleFunc("GET /users", list), r.Handle("GET", "/users", list), route("/users", get(list).post(add))
		{Call: mounts, If: isMount, As: link.Route, Finds: byMethod(mountPath, 1)},
		// fastify.route({method: "GET", url: "/users", handler: list})
		{Call: "route", If: isDescribed, As: link.Route, Finds: described},
		// @app.get("/users"), #[get("/users")]
		{Decorator: link.Verbs + " websocket all", If: marksRoute, As: link.Route, Finds: marked(link.Verb)},
		// @app.route("/users", methods=["POST"])
		{Decorator: "route api_route", If: marksRoute, As: link.Route, Finds: marked(link.Methods)},
	},
	Mounts: []link.Rule{{Call: groups + " " + nests + " Blueprint", If: setsPrefix, As: link.Route}},
}

const (
	verbCalls = link.Verbs + " MapGet MapPost MapPut MapPatch MapDelete add_get add_post add_put add_patch add_delete add_head add_options"
	// mounts take a path and a handler, and do not name the method.
	mounts link.Words = "handle handlefunc any all use route match add_url_rule add_route add_api_route map on method methodfunc"
	// clients are the receivers whose get and post send a request.
	clients link.Words = "axios http https client httpclient request requests session agent superagent $ jquery fetch got ky cy cache api_client"
)

var (
	ownPath   = link.PathArg(0, "path value rule template")
	classPath = link.OnClass("controller path route", link.Or(ownPath))
)

// isEmpty reports whether the first argument is "", which is the path of the router itself.
func isEmpty(m link.Match) bool {
	return len(m.Args()) > 0 && slices.Equal(m.Texts(m.Args()[0]), []string{""})
}

func hasPath(m link.Match) bool {
	if len(m.Args()) < 2 || clients.Has(m.Receiver().Name()) {
		return false
	}
	own := ownPath(m)
	if own == eval.Hole || !m.TakesHandler() && m.IsAnswered() {
		return false
	}
	if strings.HasPrefix(strings.TrimPrefix(own, eval.Hole), "/") || own == "*" || isEmpty(m) {
		return true
	}
	// v1.GET("users", list). Finding the prefix may take a search, so the handler is looked for first.
	return len(link.HandlersFrom(1)(m)) > 0 && (strings.HasPrefix(m.Word, "Map") || isGrouped(m))
}

func followsPath(m link.Match) bool {
	return m.Receiver().Expr().IsCall() && isGrouped(m) && ownPath(m) == eval.Hole
}

func marksRoute(m link.Match) bool {
	if m.Def.Is(facts.Abstract) { // a client's interface, as Retrofit's @GET("/users")
		return false
	}
	return strings.HasPrefix(ownPath(m), "/") || isEmpty(m)
}

func isMount(m link.Match) bool {
	if isBuiltin := m.Receiver().ID == 0 && m.Word == "map"; isBuiltin { // Python's map(parse, lines)
		return false
	}
	// The path may start with a prefix that is set at run time, as in f"{self.static_url}/<name>".
	if len(m.Args()) < 2 || !strings.HasPrefix(strings.TrimPrefix(mountPath(m), eval.Hole), "/") {
		return false
	}
	// The lambda in mux.Route("/admin", func(r chi.Router) {…}) declares routes, and handles none.
	if m.Word == "Route" {
		return false
	}
	// Nor is the function in app.use("/admin", adminRouter()) a handler.
	return !link.Words("use route").Has(m.Word) || !slices.ContainsFunc(m.Args()[1:], func(arg eval.Site) bool { return makesRouter(m, arg) })
}

func mountMethod(m link.Match) string {
	for _, then := range m.Then() { // gorilla's HandleFunc(…).Methods("GET")
		if then.Word == "Methods" {
			return link.MethodsIn(m, then.Args()...)
		}
	}
	if verb := link.FirstWord(ownPath)(m); link.Verbs.Has(verb) {
		return verb
	}
	return link.Methods(m)
}

func mountPath(m link.Match) string {
	own := ownPath(m)
	verb, rest, _ := strings.Cut(own, " ")
	if !link.Verbs.Has(verb) {
		return own
	}
	return cmp.Or(rest, link.Arg(1, "")(m))
}

func makesRouter(m link.Match, arg eval.Site) bool {
	name := strings.ToLower(arg.Name())
	return arg.Expr().IsCall() && m.Named(arg.Head()).Ok() && strings.Contains(name, "route")
}

// routes gives a route under each prefix of the call's receiver.
func routes(m link.Match, method, path string, runs []eval.Def) (found []link.Found) {
	if len(runs) == 0 {
		return nil
	}
	for _, prefix := range nesting.Prefixes(m, m.Receiver()) {
		found = append(found, link.Found{Text: link.RouteText(method, prefix, path), Runs: runs})
	}
	return found
}

func registered(method, path link.Reader, firstHandler int) func(link.Match) []link.Found {
	return func(m link.Match) []link.Found {
		return routes(m, method(m), path(m), link.HandlersFrom(firstHandler)(m))
	}
}

// byMethod also reads the methods that wrap the handlers, as in get(list).post(add) and web::get().to(list).
func byMethod(path link.Reader, firstHandler int) func(link.Match) []link.Found {
	return func(m link.Match) (found []link.Found) {
		if args := m.Args(); len(args) == firstHandler+1 && args[firstHandler].Expr().IsCall() {
			last := m.At(args[firstHandler])
			var runs []eval.Def
			for _, call := range append([]link.Match{last}, last.Chain()...) {
				if runs = append(runs, m.Handlers(call.Args()...)...); link.Verbs.Has(call.Word) {
					found, runs = append(routes(m, call.Word, path(m), runs), found...), nil
				}
			}
		}
		if len(found) > 0 {
			return found
		}
		return routes(m, cmp.Or(link.Verb(m), mountMethod(m)), path(m), link.HandlersFrom(firstHandler)(m))
	}
}

func isDescribed(m link.Match) bool {
	return len(m.Args()) == 1 && strings.HasPrefix(link.Keyword("url path")(m), "/")
}

func described(m link.Match) []link.Found {
	handler, _ := m.Keyword("handler")
	return routes(m, link.Methods(m), link.Keyword("url path")(m), m.Handlers(handler))
}

func marked(method link.Reader) func(link.Match) []link.Found {
	return func(m link.Match) (found []link.Found) {
		var prefixes []string
		if m.Receiver().ID != 0 && m.Named(m.Receiver()).Ok() {
			prefixes = nesting.Prefixes(m, m.Receiver())
		} else {
			prefixes = nesting.PrefixesOf(m, m.Def)
		}
		path, _, _ := strings.Cut(ownPath(m), "?<") // Rocket's "/users?<page>"
		for _, prefix := range prefixes {
			found = append(found, link.Found{Text: link.RouteText(method(m), prefix, classPath(m), path)})
		}
		return found
	}
}

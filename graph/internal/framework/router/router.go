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
		{Call: verbCalls, If: hasPath, As: link.Route, Name: link.Path(link.Verb, prefix, enclosingGroups, ownPath), Runs: link.HandlersFrom(1)},
		// app.route("/users").get(list)
		{Call: verbCalls, If: followsPath, As: link.Route, Name: link.Path(link.Verb, prefix), Runs: link.HandlersFrom(0)},
		// mux.HandleFunc("GET /users", list), r.Handle("GET", "/users", list), route("/users", get(list))
		{Call: mounts, If: isMount, As: link.Route, Name: link.Path(mountMethod, prefix, enclosingGroups, mountPath), Runs: link.HandlersFrom(1)},
		// @app.get("/users"), #[get("/users")]
		{Decorator: link.Verbs + " websocket all", If: marksRoute, As: link.Route, Name: link.Path(link.Verb, prefix, classPath, ownPath)},
		// @app.route("/users", methods=["POST"])
		{Decorator: "route api_route", If: marksRoute, As: link.Route, Name: link.Path(link.Methods, prefix, classPath, ownPath)},
	},
}

const (
	verbCalls = link.Verbs + " MapGet MapPost MapPut MapPatch MapDelete add_get add_post add_put add_patch add_delete add_head add_options"
	// mounts take a path and a handler, and do not name the method.
	mounts link.Words = "handle handlefunc any all use route match add_url_rule add_route add_api_route map on method methodfunc"
	// groups make a router whose routes share a prefix.
	groups link.Words = "group mapgroup basepath pathprefix prefix scope apirouter route"
	// clients are the receivers whose get and post send a request.
	clients link.Words = "axios http https client httpclient request requests session agent superagent $ jquery fetch got ky cy cache api_client"
)

var (
	ownPath   = link.Arg(0, "path value rule template")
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
	if strings.HasPrefix(own, "/") || own == "*" || isEmpty(m) {
		return true
	}
	return own != eval.Hole && prefix(m) != "" // v1.GET("users", list)
}

func followsPath(m link.Match) bool {
	return m.Receiver().Expr().IsCall() && prefix(m) != "" && ownPath(m) == eval.Hole
}

func marksRoute(m link.Match) bool {
	if m.Def.Is(facts.Abstract) { // a client's interface, as Retrofit's @GET("/users")
		return false
	}
	return strings.HasPrefix(ownPath(m), "/") || isEmpty(m)
}

func isMount(m link.Match) bool {
	// The path may start with a prefix that is set at run time, as in f"{self.static_url}/<name>".
	if len(m.Args()) < 2 || !strings.HasPrefix(strings.TrimPrefix(mountPath(m), eval.Hole), "/") {
		return false
	}
	// The lambda in mux.Route("/admin", func(r chi.Router) {…}) declares routes, and handles none.
	isLambda := func(d eval.Def) bool { return !d.Is(facts.Listed) }
	return !opensGroup(m.Site) || !slices.ContainsFunc(link.HandlersFrom(1)(m), isLambda)
}

func mountMethod(m link.Match) string {
	if args := m.Args(); len(args) == 2 && args[1].Expr().IsCall() && link.Verbs.Has(args[1].Name()) {
		return args[1].Name()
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

// prefix reads the paths that the router was made with.
func prefix(m link.Match) (joined string) {
	for _, made := range m.Chain() {
		own := ""
		if groups.Has(made.Word) {
			own = link.Or(link.Arg(0, "prefix"))(made)
		} else if made.Word == "Blueprint" {
			own = link.Or(link.Keyword("url_prefix"))(made)
		}
		joined = strings.TrimSuffix(own, "/") + joined
	}
	return joined
}

func opensGroup(call eval.Site) bool { return link.Words("route group").Has(call.Name()) }

// enclosingGroups reads the paths of the groups whose lambdas the call lies in.
func enclosingGroups(m link.Match) (joined string) {
	in := m.Site.In()
	if in == m.Def {
		return ""
	}
	encloses := func(arg eval.Site) bool {
		return arg.Expr().Op == facts.OpDecl && in.Within(eval.Def{Unit: arg.Unit, ID: facts.DeclID(arg.Expr().N())})
	}
	for id := range m.Site.ID {
		if group := in.Site(id); group.Expr().IsCall() && opensGroup(group) && slices.ContainsFunc(group.List(), encloses) {
			joined += strings.TrimSuffix(link.Or(ownPath)(m.At(group)), "/")
		}
	}
	return joined
}

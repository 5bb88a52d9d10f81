package laravel

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
)

// group is what the calls around a route, and before it in its chain, add to it.
type group struct {
	prefix, name string
	controller   eval.Site
}

type route struct {
	method, uri, name string
	// action names what runs, if that is a method.
	action link.Found
}

func (r route) path() link.Found {
	return link.Found{Text: link.RouteText(r.method, r.uri), Runs: r.action.Runs}
}
func (r route) named() link.Found  { return link.Found{Text: r.name, Runs: r.action.Runs} }
func (r route) target() link.Found { return r.action }

// maxFiles bounds the files of routes that load one another.
const maxFiles = 4

// groupsAround returns what applies to a call, once for each place that loads its file.
func groupsAround(m link.Match, files int) []group {
	groups := groupsOfFile(m, files)
	calls := m.Enclosing()
	slices.Reverse(calls)
	for i := range groups {
		for _, call := range append(calls, m) {
			groups[i] = groups[i].with(call)
		}
	}
	return groups
}

func groupsOfFile(m link.Match, files int) (groups []group) {
	file := m.Site.Unit.Source
	for _, call := range m.CallsAnywhere("group") {
		if loaded := loadedFile(call); files > 0 && loaded != "" && strings.HasSuffix("/"+file.Path, loaded) && call.Site.Unit.Source != file {
			groups = append(groups, groupsAround(call, files-1)...)
		}
	}
	switch {
	case len(groups) > 0:
		return groups
	case strings.HasSuffix("/"+file.Path, "/routes/api.php"):
		for _, call := range m.CallsAnywhere("withRouting") {
			if _, given := call.Keyword("apiPrefix"); given {
				return []group{{prefix: link.Keyword("apiPrefix")(call)}}
			}
		}
		return []group{{prefix: "api"}}
	}
	return []group{{}}
}

// loadedFile reads the end of the path in group(base_path('routes/admin.php')) or group(__DIR__.'/admin.php').
func loadedFile(call link.Match) string {
	args := call.Args()
	if len(args) == 0 {
		return ""
	}
	last := args[len(args)-1]
	if last.Expr().IsCall() && len(last.List()) == 1 {
		last = last.List()[0]
	}
	text, _ := call.Text(last)
	if !strings.HasSuffix(text, ".php") {
		return ""
	}
	return path.Clean("/" + text[strings.LastIndex(text, eval.Hole)+1:])
}

// with adds what a call's chain says, and the array that group may take.
func (g group) with(m link.Match) group {
	for _, call := range slices.Backward(m.Chain()) {
		switch call.Word {
		case "prefix":
			g.prefix = link.JoinPath(g.prefix, link.Arg(0, "")(call))
		case "name", "as":
			g.name += link.Arg(0, "")(call)
		case "controller":
			g.controller = argument(call, 0)
		}
	}
	if m.Word == "group" {
		g.prefix, g.name = link.JoinPath(g.prefix, entry(m, argument(m, 0), "prefix")), g.name+entry(m, argument(m, 0), "as")
		if controller, given := m.Option(argument(m, 0), "controller"); given {
			g.controller = controller
		}
	}
	return g
}

func argument(m link.Match, position int) eval.Site {
	if args := m.Args(); position < len(args) {
		return args[position]
	}
	return eval.Site{Unit: m.Site.Unit}
}

func entry(m link.Match, array eval.Site, key string) (text string) {
	if value, given := m.Option(m.Written(array), key); given && !array.Expr().IsCall() {
		text, _ = m.Text(value)
	}
	return text
}

func routes(m link.Match, g group) (all []route) {
	method, first := m.Word, 0
	switch m.Word {
	case "resource", "apiResource":
		return resource(m, g, link.Arg(0, "name")(m), argument(m, 1))
	case "resources", "apiResources":
		for _, pair := range m.Items(argument(m, 0)) {
			all = append(all, resource(m, g, pair.Name(), pair.X())...)
		}
		return all
	case "match":
		method, first = link.MethodsIn(m, argument(m, 0)), 1
	case "any", "redirect", "permanentRedirect":
		method = ""
	case "view", "inertia", "livewire":
		method = "GET"
	}
	handler := argument(m, first+1)
	r := route{method: method, uri: link.JoinPath(g.prefix, link.Arg(first, "uri")(m)), name: entry(m, handler, "as")}
	for _, then := range m.Then() {
		if then.Word == "name" {
			r.name += link.Arg(0, "")(then)
		}
	}
	if r.name != "" || !strings.HasSuffix(g.name, ".") { // a route with no name of its own gets its group's
		r.name = g.name + r.name
	}
	if (link.Verbs + " any match").Has(m.Word) {
		r.action = actionOf(m, g, handler)
	}
	return []route{r}
}

// actionOf reads [C::class, 'm'], 'C@m', ['uses' => 'C@m'], an invokable C::class, 'm' in a controller's group, or a closure.
func actionOf(m link.Match, g group, handler eval.Site) link.Found {
	if uses, given := m.Option(m.Written(handler), "uses"); given {
		handler = uses
	}
	text, isText := m.Text(handler)
	class, name, hasClass := strings.Cut(text, "@")
	switch items := m.Items(handler); {
	case handler.Expr().Op == facts.OpDecl:
		return link.Found{Runs: m.Handlers(handler)}
	case len(items) == 2:
		name, _ = m.Text(items[1])
		found := method(m, classOf(m, items[0]), items[0].Name(), name)
		found.Site = items[1]
		return found
	case hasClass:
		return method(m, classNamed(m, class), class, name)
	case isText && g.controller.Unit != nil:
		return method(m, classOf(m, g.controller), g.controller.Name(), text)
	}
	found := method(m, classOf(m, handler), handler.Name(), "__invoke")
	found.Optional = !classOf(m, handler).Ok()
	return found
}

func method(m link.Match, class eval.Def, className, name string) link.Found {
	found := link.Found{Text: className + "@" + name, Runs: m.Method(class, name)}
	// A package's base class or trait may supply the action. Laravel's own Controller supplies none.
	found.Unsure = len(found.Runs) == 0 && slices.ContainsFunc(m.Lineage(class), func(v *eval.Value) bool {
		isLaravels := strings.HasSuffix(v.Name, "Controller") && strings.Contains(v.Name, "Illuminate")
		return v.Kind == eval.KindExternal && !isLaravels && !strings.HasSuffix(v.Name, "Requests") && !strings.HasSuffix(v.Name, "Jobs")
	})
	return found
}

func classOf(m link.Match, at eval.Site) eval.Def {
	if d := m.Named(at); d.Ok() && d.Kind() == facts.Type {
		return d
	}
	if name, isText := m.Text(at); isText {
		return classNamed(m, name)
	}
	return eval.Def{}
}

// classNamed finds 'Admin\UserController' by the file that it must lie in. Of several, the shortest path wins.
func classNamed(m link.Match, name string) eval.Def {
	file := path.Clean("/"+strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "App/")) + ".php"
	var best *eval.File
	for _, f := range m.FilesNamed(path.Base(file)) {
		if strings.HasSuffix("/"+f.Path, file) && (best == nil || len(f.Path) < len(best.Path)) {
			best = f
		}
	}
	return link.ClassIn(best, func(class string) bool { return class+".php" == path.Base(file) })
}

var usualActions = []struct{ action, method, uri string }{
	{"index", "GET", ""}, {"create", "GET", "create"}, {"store", "POST", ""}, {"show", "GET", "{id}"},
	{"edit", "GET", "{id}/edit"}, {"update", "PUT|PATCH", "{id}"}, {"destroy", "DELETE", "{id}"},
}

// resource gives the usual routes of 'photos', or of 'photos.comments', which is nested.
func resource(m link.Match, g group, name string, controller eval.Site) (all []route) {
	folder, dotted := path.Split(name)
	nouns := strings.Split(dotted, ".")
	own, parents := nouns[len(nouns)-1], ""
	for _, noun := range nouns[:len(nouns)-1] {
		parents += "/" + noun + "/" + parameter(noun)
	}
	only, except, names := listed(m, "only"), listed(m, "except"), listed(m, "names")
	if strings.HasPrefix(m.Word, "api") {
		except = append(except, "create", "edit")
	}
	_, isShallow := modifier(m, "shallow")
	for _, usual := range usualActions {
		isListed := slices.Contains(only, usual.action)
		if len(only) > 0 && !isListed || slices.Contains(except, usual.action) {
			continue
		}
		above, base := parents, cmp.Or(strings.Join(names, ""), dotted)
		if isShallow && strings.HasPrefix(usual.uri, "{id}") {
			above, base = "", own
		}
		r := route{method: usual.method, uri: link.JoinPath(g.prefix, folder, above, own, strings.Replace(usual.uri, "{id}", parameter(own), 1))}
		renamed, _ := modifier(m, "names")
		r.name = g.name + cmp.Or(entry(m, argument(renamed, 0), usual.action), base+"."+usual.action)
		r.action = method(m, classOf(m, controller), controller.Name(), usual.action)
		// Few applications write every action that a bare resource routes to.
		r.action.Unsure = r.action.Unsure || len(r.action.Runs) == 0 && !isListed
		all = append(all, r)
	}
	return all
}

func parameter(noun string) string {
	return "{" + strings.ReplaceAll(link.Singular(noun), "-", "_") + "}"
}

func modifier(m link.Match, name string) (link.Match, bool) {
	for _, then := range m.Then() {
		if then.Word == name {
			return then, true
		}
	}
	return m.At(eval.Site{Unit: m.Site.Unit}), false
}

// listed reads ->only('a', 'b'), ->only(['a', 'b']) or the option ['only' => ['a', 'b']].
func listed(m link.Match, name string) (texts []string) {
	if value, given := m.Keyword(link.Words(name)); given {
		return m.Texts(value)
	}
	call, _ := modifier(m, name)
	for _, arg := range call.Args() {
		texts = append(texts, m.Texts(arg)...)
	}
	return texts
}

// Package request describes the code that asks for a route by its path: fetch, axios, each language's HTTP and test
// clients, the wrappers that applications write around them, generated clients, and the links and forms of pages.
//
// Like router it asks for no import. A request counts only if it fits a route of the repository.
package request

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
)

// Framework holds the rows.
var Framework = &link.Framework{
	Uses: []link.Rule{
		// client.get("/users"), fetch("/users"), NewRequest("GET", "/users"), apiCall("/users")
		{Call: "*", If: isSender, As: link.Route, Finds: sent},
		// client.post({url: "/users"})
		{Field: "url uri endpoint", As: link.Route, Finds: described},
		// Retrofit's and Refit's @GET("users") on an interface.
		{Decorator: link.Verbs, If: isAbstract, As: link.Route, Name: link.Path(link.Verb, withoutQuery(link.Arg(0, "value")))},
		// base.join("api/v1/users"), or a constant.
		{String: true, If: spellsAPI, As: link.Route, Finds: spelt},
		{Text: true, File: regexp.MustCompile(`\.(html?|erb|twig|cshtml|razor|blade\.php|jinja2?|j2|hbs|ejs|tmpl|gohtml|jsp|svelte)$`), As: link.Route, Finds: InMarkup},
		// A cron job or a health check.
		{Text: true, File: deploymentFile, As: link.Route, Finds: inDeployment},
	},
}

var (
	// verbCall matches the names of calls that send one method: get, PostAsJsonAsync, getForObject, HttpPut, apiDelete.
	verbCall = regexp.MustCompile(`(?i)^_?(?:http|api|do|send|perform|ajax)?_?(get|post|put|patch|delete|del|head|options)` +
		`_?(?:(?:as|from)?_?json|string|stream|bytearray|form|for(?:object|entity|location)|request|api)?_?(?:async)?$`)
	// anyCall matches the names of calls that send any.
	anyCall = regexp.MustCompile(`(?i)fetch|request|^(?:use)?swr|^(?:use|call)?_?api(?:call|client)?$|^(?:axios|ajax|http|ky|got|req|uri|` +
		`exchange|urlopen|open|json|call|visit|goto|EventSource|WebSocket|websocket_connect|sendBeacon)$`)
	// clientName matches the receivers that are clients beyond doubt.
	clientName = regexp.MustCompile(`(?i)^[_$]?(?:axios|ky|got|superagent|requests|httpx|faraday|jquery|)$|(?:http|api)_?(?:client|service|instance)?$|resttemplate`)
	// routerName matches the receivers whose get and post declare a route.
	routerName = regexp.MustCompile(`(?i)^\$?(?:route|router|mux|routes|group)$`)
	// localHost matches the hosts that are the application itself.
	localHost = regexp.MustCompile(`^(?:[\w-]*|127\.0\.0\.1|0\.0\.0\.0|(?:www\.)?example\.(?:com|org)|.*\x00.*)(?::.*)?$`)
)

// senders holds, for each name of a call, the method that it sends: "" for none, and "*" for any.
var senders sync.Map

func methodOfName(name string) string {
	if known, ok := senders.Load(name); ok {
		return known.(string)
	}
	method := ""
	if verb := verbCall.FindStringSubmatch(name); verb != nil {
		if method = strings.ToUpper(verb[1]); method == "DEL" {
			method = "DELETE"
		}
	} else if anyCall.MatchString(name) {
		method = "*"
	}
	senders.Store(name, method)
	return method
}

func isSender(m link.Match) bool {
	return m.Site.Expr().List != 0 && methodOfName(m.Word) != "" && !strings.HasSuffix(m.Word, "Mapping")
}

// declares reports whether a call adds a route, or a mock of one, and so sends nothing.
func declares(m link.Match) bool {
	receiver := m.Receiver()
	if receiver.ID == 0 && !m.Def.IsTest() && strings.Contains(m.Def.Unit.Source.Path, "config/routes") || routerName.MatchString(receiver.Name()) {
		return true
	}
	if methodOfName(m.Word) == "*" || link.Words("$ jQuery axios http client").Has(receiver.Name()) && !m.Def.IsTest() {
		return false
	}
	return m.TakesHandler() || !m.Def.IsTest() && len(link.HandlersFrom(1)(m)) > 0 && !m.IsAnswered()
}

// maxPathPosition is how far along the arguments a path may come: NewRequestWithContext(ctx, method, path).
const maxPathPosition = 3

func sent(m link.Match) []link.Found {
	args := m.Args()
	for i, arg := range args[:min(len(args), maxPathPosition)] {
		if arg.Expr().Op == facts.OpNamed && !link.Words("url path uri").Has(arg.Name()) {
			break
		}
		text := m.URL(arg)
		if text == eval.Hole || link.Verbs.Has(text) {
			continue
		}
		path, isPath := pathOf(m, text)
		if !isPath || declares(m) || isOwnRoute(m, path) {
			return nil
		}
		found := request(m, method(m, args[:i], args[i+1:]), path)
		if written := m.Written(arg); written == arg || written.ID == arg.Unit.Written(arg.ID) {
			found.Site = written // a call may span lines, and the path is the place to fix
		}
		found.Unsure = found.Unsure || !strings.Contains(text, "/")
		return []link.Found{found}
	}
	return nil
}

// pathOf returns the path that a call asks for, under its client's base URL.
func pathOf(m link.Match, text string) (string, bool) {
	isAbsolute := strings.Contains(text, "://")
	path, isLocal := localPath(text)
	if !isLocal || !isAbsolute && !startsLikePath(m, path) {
		return "", false
	}
	if base := baseURL(m); base != "" && !isAbsolute {
		base, isLocal = localPath(base)
		return link.JoinPath(base, path), isLocal
	}
	return link.JoinPath(path), true
}

func startsLikePath(m link.Match, path string) bool {
	switch rest := strings.TrimPrefix(path, eval.Hole); {
	case link.Words("open call json").Has(m.Word) && link.MethodsIn(m, m.Args()[0]) == "" && !m.Def.IsTest(): // open("/etc/hosts")
		return strings.HasPrefix(rest, "/api/")
	case strings.HasPrefix(rest, "/"), strings.HasPrefix(rest, "api/"):
		return true
	case m.Receiver().ID != 0 && m.Receiver().Name() != "" && clientName.MatchString(m.Receiver().Name()):
		return rest != ""
	default: // in a test, $this->get("forum/$slug")
		return strings.Contains(rest, "/") && m.Def.IsTest() && methodOfName(m.Word) != "*"
	}
}

// localPath returns the path of a URL, unless that names another host.
func localPath(url string) (string, bool) {
	if end := strings.IndexAny(url, "?#"); end >= 0 {
		url = url[:end]
	}
	if strings.ContainsAny(url, " \n") {
		return "", false
	}
	if _, rest, isAbsolute := strings.Cut(url, "//"); isAbsolute && !strings.Contains(strings.TrimSuffix(url, "//"+rest), "/") {
		host, path, _ := strings.Cut(rest, "/")
		return "/" + path, localHost.MatchString(host)
	}
	if rest, isUnrooted := strings.CutPrefix(url, eval.Hole); isUnrooted && rest != "" { // `${base}users`
		return eval.Hole + "/" + strings.TrimPrefix(rest, "/"), true
	}
	return url, true
}

const baseOptions link.Words = "baseURL baseUrl base_url base_uri prefixUrl BaseAddress"

// baseURL reads the option that the client was made with, as in axios.create({baseURL: "/api"}).
func baseURL(m link.Match) string {
	client := m.Receiver()
	if client.ID == 0 {
		client = m.Site.Head()
	}
	if made := m.MadeWith(client); made.Expr().IsCall() {
		if base, given := m.At(made).Keyword(baseOptions); given {
			return m.URL(base)
		}
	}
	return ""
}

// method reads what a call sends from its name, from the arguments before and after its path, or from the call before it.
func method(m link.Match, before, after []eval.Site) string {
	if own := methodOfName(m.Word); own != "*" {
		return own
	}
	if link.Words("visit goto").Has(m.Word) {
		return link.Visit
	}
	if named := link.MethodsIn(m, slices.Concat(before, after[:min(len(after), 1)])...); named != "" {
		return named
	}
	if earlier := m.Receiver(); earlier.Expr().IsCall() && link.Verbs.Has(earlier.Name()) { // client.post().uri("/users")
		return earlier.Name()
	}
	if len(after) == 0 && m.Word == "fetch" {
		return "GET"
	}
	return link.Methods(m)
}

// request makes the use. A short path under a base that cannot be read may well be another service's: `${base}/user`.
func request(m link.Match, method, path string) link.Found {
	text := link.RouteText(method, path)
	return link.Found{Text: text, Unsure: strings.HasPrefix(path, eval.Hole) && link.Literals(text) < 2 && !m.Def.IsTest()}
}

type ownRoutesKey struct{ unit *eval.Unit }

// isOwnRoute reports whether a test serves a path itself, as one of a middleware does.
func isOwnRoute(m link.Match, path string) bool {
	u := m.Site.Unit
	return m.Def.IsTest() && eval.Memo(m.World, ownRoutesKey{u}, func() map[string]bool {
		paths := map[string]bool{}
		for id := range facts.ExprID(len(u.Exprs)) {
			at := eval.Site{Unit: u, ID: id}
			if !at.Expr().IsCall() || !(link.Verbs + " route handle handlefunc").Has(at.Name()) {
				continue
			}
			if call := m.At(at); declares(call) || isDecorator(at) {
				paths[link.Arg(0, "")(call)] = true
			}
		}
		return paths
	})[path]
}

func isDecorator(call eval.Site) bool {
	return slices.ContainsFunc(call.Unit.Decls, func(d facts.Decl) bool {
		return d.Decorators != 0 && slices.Contains(call.Unit.ExprList(d.Decorators), call.ID)
	})
}

func described(m link.Match) []link.Found {
	path, isLocal := localPath(m.URL(m.Site.X()))
	if !isLocal || !strings.Contains(path, "/") {
		return nil
	}
	verb := strings.ToUpper(link.Beside("method type")(m))
	if !link.Verbs.Has(verb) {
		verb = ""
	}
	// With no sign of a request around it, {url: "/settings"} is as likely an item of a menu.
	call, passed := m.PassedTo(m.Site)
	if passed && link.Words("route").Has(call.Word) || verb == "" && (!passed || methodOfName(call.Word) == "") {
		return nil
	}
	if own := methodOfName(call.Word); passed && verb == "" && own != "*" {
		verb = own
	}
	return []link.Found{request(m, verb, link.JoinPath(path))}
}

func isAbstract(m link.Match) bool { return m.Def.Is(facts.Abstract) && len(m.Args()) > 0 }

func withoutQuery(read link.Reader) link.Reader {
	return func(m link.Match) string {
		path, _, _ := strings.Cut(read(m), "?")
		return path
	}
}

// spellsAPI looks at the string's own parts alone, since most strings of most files pass through here.
func spellsAPI(m link.Match) bool {
	hasAPI := func(at eval.Site) bool {
		return at.Expr().IsText() && (strings.HasPrefix(at.Name(), "api/") || strings.HasPrefix(at.Name(), "/api/"))
	}
	return hasAPI(m.Site) || m.Site.Expr().Op == facts.OpTemplate && slices.ContainsFunc(m.Site.List(), hasAPI)
}

// routing lists the calls that take a path in order to serve it, or to compare another with it.
const routing link.Words = "path re_path url route handle handlefunc use mount nest group scope prefix namespace match any all " +
	"include_router register_blueprint apirouter blueprint register startsWith HasPrefix includes contains require import mock"

// spelt reads a path that no other row does. Nothing shows that it is requested, so it is unsure.
func spelt(m link.Match) []link.Found {
	key := m.Parent(m.Site)
	isDescribed := key.Expr().Op == facts.OpPair && link.Words("url uri endpoint").Has(key.Name()) && described(m.At(key)) != nil
	if isDescribed || baseOptions.Has(key.Name()) {
		return nil
	}
	call, passed := m.PassedTo(m.Site)
	if passed && (methodOfName(call.Word) != "" || routing.Has(call.Word) || strings.HasPrefix(call.Word, "Map") || isDecorator(call.Site)) {
		return nil
	}
	path, isLocal := localPath(m.URL(m.Site))
	if !isLocal || link.Literals(link.JoinPath(path)) < 2 {
		return nil
	}
	return []link.Found{{Text: link.RouteText("", path), Unsure: true}}
}

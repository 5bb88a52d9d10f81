package link

import (
	"strings"
	"unicode"

	"ripple/graph/internal/eval"
	"ripple/internal/data/impact"
)

// Namespace is a kind of name, and says how two of them match. Only Name must be set.
type Namespace struct {
	// Name is what messages call one, such as "route name".
	Name string
	// EntryKind makes its links entry points, and Prefix goes before their labels.
	EntryKind impact.EntryKind
	Prefix    string
	// Normalise gives all spellings of one name the same text.
	Normalise func(name string) string
	// Matches reports whether a use asks for a declared name. By default their normal forms must be equal.
	Matches func(declared, used string) bool
	// Literal returns the part of a declared name that every use must spell. By default that is all of it.
	Literal func(declared string) string
}

// The namespaces that frameworks share.
var (
	// Main holds programs.
	Main = &Namespace{Name: "program", EntryKind: impact.Main}
	// Command holds the commands of a command line.
	Command = &Namespace{Name: "command", EntryKind: impact.Command, Prefix: "command "}
	// Handler holds what runs for a message, an event or a timer.
	Handler = &Namespace{Name: "handler", EntryKind: impact.Handler}
	// Route holds HTTP routes, as [Path] spells them: "GET|POST /carts/{id}", or "/carts" for any method.
	Route = &Namespace{Name: "route", EntryKind: impact.Route, Normalise: normalRoute, Matches: routeMatches, Literal: routeLiteral}
	// RouteName holds the names by which code asks for a route's path.
	RouteName = &Namespace{Name: "route name"}
)

// Words returns the words that a file must hold to spell the name.
func (n Name) Words() []string {
	text := n.Text
	if n.Namespace.Literal != nil {
		text = n.Namespace.Literal(text)
	}
	return strings.FieldsFunc(text, func(r rune) bool {
		return r < unicode.MaxASCII && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// splitRoute returns a route's methods and the segments of its path, with a hole for each parameter.
func splitRoute(route string) (methods string, segments []string) {
	if before, after, found := strings.Cut(route, " "); found && !strings.HasPrefix(route, "/") {
		methods, route = before, after
	}
	segments = strings.Split(strings.Trim(route, "/"), "/")
	for i, segment := range segments {
		if strings.ContainsAny(segment, "{:<[*"+eval.Hole) { // {id}, :id, <int:id>, [id], *rest
			segments[i] = eval.Hole
		}
	}
	return methods, segments
}

func normalRoute(route string) string {
	methods, _ := splitRoute(route)
	return methods + " /" + routeLiteral(route)
}

func routeLiteral(route string) string {
	_, segments := splitRoute(route)
	return strings.Join(segments, "/")
}

func routeMatches(declared, used string) bool {
	used, _, _ = strings.Cut(used, "?")
	allowed, pattern := splitRoute(declared)
	method, segments := splitRoute(used)
	anyMethod := allowed == "" || allowed == "ALL" || method == ""
	if !anyMethod && !strings.Contains(allowed, method) {
		return false
	}
	if len(pattern) != len(segments) {
		return false
	}
	for i, want := range pattern {
		// A parameter takes any segment. A hole fits only a parameter: `/carts/${id}` does not ask for /carts/new.
		if want != eval.Hole && want != segments[i] {
			return false
		}
	}
	return true
}

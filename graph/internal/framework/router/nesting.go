package router

import (
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
)

const (
	// groups make a router whose routes share a prefix.
	groups link.Words = "group mapgroup basepath pathprefix prefix scope resource apirouter router route path party"
	// nests take a router, or a function that fills one.
	nests link.Words = "use mount nest nest_service merge route group party include_router register_blueprint register " +
		"service configure StripPrefix add_subapp add_router"
)

var nesting = &link.Nesting{Group: groupPrefix, Mount: mountPrefix, Replaces: isBlueprintMove}

func groupPrefix(m link.Match) string {
	switch word := strings.ToLower(m.Word); {
	case word == "blueprint", word == "apirouter", word == "router":
		return link.Keyword("prefix url_prefix")(m)
	case !groups.Has(word), len(m.Args()) == 0:
		return ""
	case word == "route" && len(m.Args()) > 1 && m.Word != "Route": // route("/a", get(a)) adds a route, and returns its router
		return ""
	}
	return leadingPath(m)
}

// leadingPath reads a first argument that is a path, or is a hole because it is a variable that holds no router.
func leadingPath(m link.Match) string {
	if path := link.PathArg(0, "")(m); path != eval.Hole {
		return path
	}
	name := strings.ToLower(m.Args()[0].Name())
	if strings.Contains(name, "path") || strings.Contains(name, "prefix") || strings.Contains(name, "url") {
		return eval.Hole
	}
	return ""
}

func mountPrefix(m link.Match) (string, bool) {
	if !nests.Has(m.Word) {
		return "", false
	}
	if prefix := link.Keyword("prefix url_prefix")(m); prefix != "" || len(m.Args()) < 2 {
		return prefix, true
	}
	return leadingPath(m), true
}

// isBlueprintMove reports whether Flask's register_blueprint(bp, url_prefix="/a") overrides the blueprint's own prefix.
func isBlueprintMove(m link.Match) bool {
	return m.Word == "register_blueprint" && link.Keyword("url_prefix")(m) != ""
}

// isGrouped reports whether the receiver was made with a prefix.
func isGrouped(m link.Match) bool {
	if slices.ContainsFunc(m.Chain(), func(made link.Match) bool { return groupPrefix(made) != "" }) {
		return true
	}
	// Gin hands its groups from function to function, and spells its methods in capitals.
	router := m.Named(m.Receiver())
	return router.Ok() && router.Kind() == facts.Param && m.Word == strings.ToUpper(m.Word)
}

// setsPrefix reports whether a call may bear on the routes of other files.
func setsPrefix(m link.Match) bool {
	if link.Words("include_router register_blueprint").Has(m.Word) {
		return true
	}
	prefix := link.Or(link.Keyword("prefix url_prefix"), link.Arg(0, ""))(m)
	return link.LooksLikePath(prefix) && !link.Words("path prefix resource").Has(m.Word)
}

// Package fileroutes describes the routes that Next.js, SvelteKit, Nuxt and Remix make of a file's place.
package fileroutes

import (
	"regexp"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/framework/request"
	"ripple/graph/internal/link"
)

// Framework holds the rows for endpoints, whose place is evidence enough.
var Framework = &link.Framework{
	Languages: []string{"TypeScript"},
	Declares: []link.Rule{
		{Define: link.Verbs, File: nextRoute, If: isMethod, As: link.Route, Name: link.Path(link.Verb, folder)},
		{Define: link.Verbs, File: svelteRoute, If: isMethod, As: link.Route, Name: link.Path(link.Verb, folder)},
		{Define: "load", File: regexp.MustCompile(`^.*/routes/(?:(.*)/)?\+page(?:\.server)?\.\w+$`), If: isExport, As: link.Route, Name: link.Path(link.Text("GET"), folder)},
		{Top: true, File: regexp.MustCompile(`^.*/pages/(api/.*?)(?:/?index)?\.\w+$`), As: link.Route, Finds: defaultExport},
		{Top: true, File: regexp.MustCompile(`^.*/server/(api/.*?)(?:/?index)?(?:\.(get|post|put|patch|delete))?\.\w+$`), If: isNuxtHandler, As: link.Route, Finds: defaultExport},
		// export { handler as GET, handler as POST }
		{Define: link.Verbs, On: facts.Alias, File: nextRoute, If: isOnlyAlias, As: link.Route, Name: link.Path(link.Verb, folder)},
	},
}

// Pages holds the rows for pages, and for the links and redirects that lead to them.
var Pages = &link.Framework{
	Languages: []string{"TypeScript"},
	When:      `"next" @sveltejs/kit`,
	Declares: []link.Rule{
		{Top: true, File: regexp.MustCompile(`^.*/app/(?:(.*)/)?page\.[jt]sx?$`), As: link.Route, Finds: page},
		{Top: true, File: regexp.MustCompile(`^(?:.*?/src|/apps/[^/]+|)/pages/([^_].*?)(?:/?index)?\.[jt]sx$`), As: link.Route, Finds: page},
		{Text: true, File: regexp.MustCompile(`^.*/routes/(?:(.*)/)?\+page\.svelte$`), As: link.Route, Name: link.Path(link.Text("GET"), folder)},
	},
	Uses: []link.Rule{
		{Text: true, File: regexp.MustCompile(`\.[jt]sx$`), As: link.Route, Finds: request.InMarkup},
		{Call: "push replace redirect permanentRedirect", If: navigates, As: link.Route, Name: destination, Inert: true},
	},
}

var (
	nextRoute   = regexp.MustCompile(`^.*/app/(?:(.*)/)?route\.\w+$`)
	svelteRoute = regexp.MustCompile(`^.*/routes/(?:(.*)/)?\+server\.\w+$`)
	// unseen matches the folders that are no part of a path: a (group) and a @slot.
	unseen = regexp.MustCompile(`(^|/)(\([^/]*\)|@[^/]*)`)
	// locale matches a first folder that a middleware fills in.
	locale = regexp.MustCompile(`^/?\[(locale|lang|lng)\]`)
)

func folder(m link.Match) string {
	return locale.ReplaceAllString(unseen.ReplaceAllString(m.File[1], ""), "")
}

func isExport(m link.Match) bool { return m.Def.Parent().ID == 0 && m.Def.Is(facts.Exported) }

func isMethod(m link.Match) bool { return isExport(m) && m.Word == strings.ToUpper(m.Word) }

func isOnlyAlias(m link.Match) bool { return len(m.Def.Unit.Top(m.Word)) == 1 }

func isNuxtHandler(m link.Match) bool { return strings.Contains(m.Def.Unit.Text, "ventHandler") }

func page(m link.Match) []link.Found { return exported(m, "GET") }

func defaultExport(m link.Match) []link.Found {
	if len(m.File) > 2 {
		return exported(m, m.File[2])
	}
	return exported(m, "")
}

// exported gives the route that a file's default export serves.
func exported(m link.Match, method string) []link.Found {
	if defaults := m.Def.Unit.Top("default"); len(defaults) > 0 {
		d := defaults[0]
		found := link.Found{Text: link.RouteText(method, folder(m)), Pos: d.Decl().Pos, Marks: true}
		if found.Runs = m.Handlers(d.Site(d.Decl().Value)); d.Kind() == facts.Function || len(found.Runs) == 0 {
			found.Runs = append(found.Runs[:0], d)
		}
		return []link.Found{found}
	}
	return nil
}

func navigates(m link.Match) bool {
	return strings.Contains(m.Word, "edirect") || strings.HasSuffix(strings.ToLower(m.Receiver().Name()), "router")
}

func destination(m link.Match) string {
	for _, arg := range m.Args() { // SvelteKit's redirect(303, "/login")
		if path, _, _ := strings.Cut(m.URL(arg), "?"); strings.HasPrefix(path, "/") {
			return link.RouteText(link.Visit, path)
		}
	}
	return ""
}

// Package rails describes the routes of Ruby on Rails, with their helpers and their actions.
package rails

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
)

// Framework holds the rows. A file's place is evidence enough.
var Framework = &link.Framework{
	Languages: []string{"Ruby"},
	Declares: []link.Rule{
		{Top: true, File: routesFile, As: link.Route, Finds: func(m link.Match) []link.Found { return read(m).paths }},
		{Top: true, File: routesFile, As: Helper, Finds: func(m link.Match) []link.Found { return read(m).helpers }},
	},
	Uses: []link.Rule{
		{Top: true, File: routesFile, As: link.Definition, Finds: func(m link.Match) []link.Found { return read(m).actions }},
		{Call: "*_path *_url", If: isUndefined, As: Helper, Name: helperName},
		{Call: callbacks, As: link.Definition, Finds: namedCallbacks},
		// In the test of a controller, get :index.
		{Call: link.Verbs, File: regexp.MustCompile(`^/(.*?)(?:test|spec)/(?:functional|controllers)/(.*)_controller(?:_\w+)?_(?:test|spec)\.rb$`), As: link.Definition, Finds: testedAction},
	},
}

// Helper holds the names of routes, which code spells with _path or _url after them.
var Helper = &link.Namespace{
	Name: "route name", Inert: true,
	Spellings: func(name string) []string { return []string{name + "_path", name + "_url"} },
}

var routesFile = regexp.MustCompile(`^/(.*?)config/routes(?:/.*)?\.rb$`)

// isUndefined leaves out the application's own methods, and those of other objects, as in user.avatar_url.
func isUndefined(m link.Match) bool {
	receiver := m.Receiver()
	onHelpers := receiver.ID == 0 || receiver.Expr().Op == facts.OpSelf || receiver.Expr().Op == facts.OpTypeOf || link.Words("url_helpers helpers main_app routes").Has(receiverName(receiver))
	return onHelpers && !m.Named(m.Site.Head()).Ok()
}

func receiverName(at eval.Site) string {
	for at.Expr().Op == facts.OpSpecial { // the extractor wraps a receiver with the word that it goes by
		at = at.X()
	}
	return at.Name()
}

func helperName(m link.Match) string { return m.Word[:strings.LastIndexByte(m.Word, '_')] }

func testedAction(m link.Match) []link.Found {
	name := link.Arg(0, "")(m)
	if name == "" || strings.ContainsAny(name, "/"+eval.Hole) {
		return nil
	}
	return []link.Found{action(m, m.File[1], m.File[2], name)}
}

// action finds the method for "admin/posts#show" in the application whose folder is root.
func action(m link.Match, root, controller, name string) link.Found {
	file := controller + "_controller"
	wanted := strings.ReplaceAll(file[strings.LastIndexByte(file, '/')+1:], "_", "")
	class := link.ClassIn(m.World.File(root+"app/controllers/"+file+".rb"), func(class string) bool { return strings.EqualFold(class, wanted) })
	found := link.Found{Text: controller + "#" + name, Runs: m.Method(class, name)}
	if len(found.Runs) == 0 && class.Ok() {
		found.Unsure = hasView(m, root+"app/views/"+controller+"/"+name+".") || !isPlainController(m, class)
	}
	return found
}

// hasView reports whether an action needs no method, since Rails renders its template anyway.
func hasView(m link.Match, prefix string) bool {
	entries := m.Entries()
	i := sort.Search(len(entries), func(i int) bool { return entries[i].Path >= prefix })
	return i < len(entries) && strings.HasPrefix(entries[i].Path, prefix)
}

// isPlainController reports whether a class comes straight from Rails, and not from a gem that may supply actions.
func isPlainController(m link.Match, class eval.Def) bool {
	return slices.ContainsFunc(m.Lineage(class), func(v *eval.Value) bool { return strings.HasPrefix(v.Name, "ActionController") })
}

package templates

import (
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/view"
	"ripple/graph/internal/link"
)

var rails = &link.Framework{
	Languages: []string{"Ruby"},
	Declares: []link.Rule{{
		Top: true, File: files(`/views/.*\.(erb|haml|slim|jbuilder|builder|rsb|rabl)$`), As: RailsView, Name: railsName,
		If: isOwn("devise kaminari doorkeeper active_storage"),
	}},
	Uses: []link.Rule{
		{Call: "render render_to_string partial!", As: RailsView, Finds: rendered},
		{Call: "layout", File: files(`/(controllers|mailers)/`), As: RailsView, Finds: railsLayout},
		// An action that renders nothing else renders the view of its own name.
		{Define: "*", File: files(`/controllers/(.+)_controller\.rb$`), As: RailsView, Finds: ownView},
	},
}

// RailsView holds the views of Rails, whatever their format: issues/show, or issues/_form for a partial.
var RailsView = &link.Namespace{
	Name:    "view",
	Literal: func(name string) string { return strings.TrimPrefix(path.Base(name), "_") },
}

func railsName(m link.Match) string {
	dir, file := path.Split(view.NameOf(m.Def.Unit.Source.Path))
	stem, _, _ := strings.Cut(file, ".")
	return dir + stem
}

// rendered finds what render names. A name with no folder lies in that of the controller.
func rendered(m link.Match) (found []link.Found) {
	add := func(name string, isPartial bool) {
		if name == "" || !isName(name) {
			return
		}
		dir, file := path.Split(strings.TrimPrefix(name, "/"))
		if file, _, _ = strings.Cut(file, "."); isPartial {
			file = "_" + file
		}
		if dir != "" {
			found = append(found, link.Found{Text: dir + file})
		} else if own := viewFolder(m.Def.Unit.Source.Path); own != "" {
			// The folders of the controller's base classes are searched too, and a partial may run for another controller.
			found = append(found, link.Found{Text: own + "/" + file, Unsure: hasInherited(m, file)})
		}
	}
	inController := strings.Contains(m.Def.Unit.Source.Path, "controllers/")
	add(link.Arg(0, "")(m), !inController)
	add(link.Keyword("partial")(m), true)
	add(link.Keyword("template action")(m), false)
	return found
}

func viewFolder(file string) string {
	if _, rest, ok := strings.Cut(file, "controllers/"); ok {
		return strings.TrimSuffix(rest, "_controller.rb")
	}
	if strings.Contains(file, "views/") {
		return path.Dir(view.NameOf(file))
	}
	return ""
}

// hasInherited reports whether a view of some name lies in a folder that a base controller may have.
func hasInherited(m link.Match, file string) bool {
	bases := []string{"application", "base"}
	if class := m.Class(); class.Ok() {
		for _, id := range class.Unit.ExprList(class.Decl().Supers) {
			bases = append(bases, strings.ReplaceAll(dashed(strings.TrimSuffix(class.Site(id).Name(), "Controller")), "-", "_"))
		}
	}
	return slices.ContainsFunc(viewFolders(m.World)[file], func(dir string) bool { return slices.Contains(bases, dir) })
}

type viewFoldersKey struct{}

// viewFolders returns, for the name of each view, those of the folders that have one.
func viewFolders(w *eval.World) map[string][]string {
	return eval.Memo(w, viewFoldersKey{}, func() map[string][]string {
		folders := map[string][]string{}
		for _, f := range w.Files() {
			if stem, _, _ := strings.Cut(path.Base(f.Path), "."); f.Hosted() {
				folders[stem] = append(folders[stem], path.Base(f.Dir()))
			}
		}
		return folders
	})
}

func railsLayout(m link.Match) []link.Found {
	if name := link.Arg(0, "")(m); name != "" && isName(name) {
		return []link.Found{{Text: "layouts/" + name}}
	}
	return nil
}

func ownView(m link.Match) []link.Found {
	if m.Def.Kind() != facts.Function || m.Def.Is(facts.Private|facts.Protected|facts.Static) {
		return nil
	}
	body := string(m.Content()[m.Def.Decl().Start:m.Def.Decl().End])
	answers := slices.ContainsFunc([]string{"render", "redirect", "head ", "send_"}, func(call string) bool { return strings.Contains(body, call) })
	return []link.Found{{Text: m.File[1] + "/" + m.Def.Name(), Pos: m.Def.Decl().Pos, Optional: answers, Unsure: true}}
}

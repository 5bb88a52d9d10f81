package templates

import (
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/component"
	"ripple/graph/internal/host/markup"
	razorhost "ripple/graph/internal/host/razor"
	"ripple/graph/internal/host/template"
	"ripple/graph/internal/link"
)

// Component holds the tags that no import brings in. <user-card>, <UserCard> and <x-user.card> are one.
var Component = &link.Namespace{
	Name:      "component",
	Normalise: func(name string) string { return strings.ToLower(separators.Replace(name)) },
	Spellings: func(name string) []string {
		words := dashed(strings.NewReplacer("/", "-", ".", "-").Replace(name))
		return []string{name, words, markup.Capital(markup.Camel(words))}
	},
}

var separators = strings.NewReplacer("-", "", ".", "", "/", "")

var components = &link.Framework{
	Languages: []string{"TypeScript", "PHP", "C#"},
	Declares: []link.Rule{
		{Decorator: "Component", On: facts.Type, As: Component, Finds: selectors},
		{Call: "component define", File: files(`\.[jt]s$`), If: isRegistration, As: Component, Name: link.Arg(0, "")},
		{Top: true, File: files(`/components/(.+?)(?:\.client|\.server|\.global)?\.vue$`), If: inNuxt, As: Component, Name: nuxtName},
		{Top: true, File: files(`/views/components/(.+?)(?:/index)?\.blade\.php$`), As: Component, Name: link.FileGroup(1)},
		{Top: true, File: files(`/View/Components/(.+)\.php$`), As: Component, Name: link.FileGroup(1)},
		{Top: true, File: files(`([^/]+)\.razor$`), As: Component, Name: link.FileGroup(1)},
	},
	Uses: []link.Rule{
		{Call: template.Element, File: files(`\.(html|ts)$`), As: Component, Name: link.Arg(0, "")},
		{Call: component.Tag, File: files(`\.vue$`), If: isFreeTag, As: Component, Name: link.Arg(0, "")},
		{Call: "x", If: isOn("Blade"), As: Component, Name: link.Arg(0, "")},
		{Call: "*" + razorhost.Tag, File: files(`\.razor$`), As: Component, Name: link.Arg(0, "")},
	},
}

func selectors(m link.Match) (found []link.Found) {
	for selector := range strings.SplitSeq(link.Keyword("selector")(m), ",") {
		found = append(found, link.Found{Text: strings.TrimSpace(selector)})
	}
	return found
}

// isRegistration knows app.component("UserCard", UserCard) and customElements.define("user-card", UserCard).
func isRegistration(m link.Match) bool {
	return len(m.Args()) == 2 && link.Words("app Vue vueApp customElements").Has(m.Receiver().Name())
}

func isFreeTag(m link.Match) bool {
	name := link.Arg(0, "")(m)
	return len(m.Def.Unit.Named(name)) == 0
}

func inNuxt(m link.Match) bool {
	root, _, _ := strings.Cut("/"+m.Def.Unit.Source.Path, "/components/")
	for _, dir := range []string{root, path.Dir(root)} { // Nuxt 4 has app/components
		for _, config := range []string{"nuxt.config.ts", "nuxt.config.js"} {
			if m.World.File(strings.TrimPrefix(path.Join(dir, config), "/")) != nil {
				return true
			}
		}
	}
	return false
}

// nuxtName gives BaseButton for base/Button and for base/BaseButton.
func nuxtName(m link.Match) string {
	parts := strings.Split(strings.TrimSuffix(strings.TrimPrefix(m.File[1], "global/"), "/index"), "/")
	name := ""
	for _, part := range slices.Backward(parts) {
		if part = markup.Capital(markup.Camel(part)); !strings.HasPrefix(name, part) {
			name = part + name
		}
	}
	return name
}

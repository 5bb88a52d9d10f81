package typescript

import (
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/host/markup"
)

// nuxtRoot returns the folder of the Nuxt application around a folder, or "".
func nuxtRoot(w *eval.World, dir string) string {
	isNuxt := func(file string) bool { return strings.HasPrefix(path.Base(file), "nuxt.") }
	for settings := settingsByFolder(w); len(settings) > 0; dir = path.Dir(dir) {
		if slices.ContainsFunc(settings[dir], isNuxt) {
			return dir
		}
		if dir == "." {
			break
		}
	}
	return ""
}

// nuxtSource returns the folder of an application's own code: app since Nuxt 4, and before that its root.
func nuxtSource(w *eval.World, root string) string {
	if slices.ContainsFunc(w.Below(path.Join(root, "app")), (*eval.File).Hosted) {
		return "app"
	}
	return "."
}

// autoImport binds a name that Nuxt imports unasked.
func autoImport(e *eval.Eval, from *eval.File, name string) (b eval.Binding) {
	root := nuxtRoot(e.World, from.Dir())
	if root == "" {
		return b
	}
	own := nuxtSource(e.World, root)
	folders := []string{own + "/composables", own + "/utils", own + "/stores", "shared/utils", "shared/types"}
	if strings.HasPrefix(from.Path, path.Join(root, "server")+"/") {
		folders = []string{"server/utils", "shared/utils", "shared/types"}
	}
	for _, folder := range folders {
		for _, f := range e.Below(path.Join(root, folder)) {
			if f.Language != from.Language {
				continue
			}
			defs := exportsOf(f, name)
			if len(defs) == 0 && markup.Camel(f.ModuleName()) == name { // a default export goes by the name of its file
				defs = exportsOf(f, defaultExport)
			}
			if len(defs) > 0 {
				return e.Bind(defs, 0)
			}
		}
	}
	return b
}

// autoImportedAs gives useCart for the default export of composables/use-cart.ts.
func autoImportedAs(d eval.Def) []string {
	if f := d.Unit.Source; d.Name() == defaultExport && isExport(d) && nuxtRoot(d.World(), f.Dir()) != "" {
		return []string{markup.Camel(f.ModuleName())}
	}
	return nil
}

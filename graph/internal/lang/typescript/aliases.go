package typescript

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// aliases maps what an import starts with to a path from the repository's root.
type aliases map[string]string

// resolve finds an import by the longest alias that it starts with.
func (a aliases) resolve(w *eval.World, spec string) *eval.File {
	for prefix := spec; len(a) > 0 && prefix != "." && prefix != "/"; prefix = path.Dir(prefix) {
		if target, ok := a[prefix]; ok {
			return probe(w, path.Join(target, spec[min(len(prefix), len(spec)):]))
		}
	}
	return nil
}

func (a aliases) add(name, dir, target string) {
	name = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(name, "$"), "*"), "/")
	if name != "" && target != "" {
		a[name] = path.Join(dir, strings.TrimSuffix(target, "*"))
	}
}

type (
	aliasesKey string
	settingKey struct{}
)

var settingsFile = regexp.MustCompile(`^((vite|vitest|webpack|rspack|rsbuild|rollup|svelte|nuxt|astro|vue|next|craco)\.[\w.]*[jt]s|importmap\.(rb|php|json)|import_map\.json|deno\.jsonc?)$`)

// settingsByFolder lists the bundlers' settings and the import maps, by the folder that their paths start from.
func settingsByFolder(w *eval.World) map[string][]string {
	return eval.Memo(w, settingKey{}, func() map[string][]string {
		byDir := map[string][]string{}
		for _, e := range w.Entries() {
			if name, dir := path.Base(e.Path), path.Dir(e.Path); settingsFile.MatchString(name) && !strings.Contains(dir, "node_modules") {
				if name == "importmap.rb" { // it lies in config
					dir = path.Dir(dir)
				}
				byDir[dir] = append(byDir[dir], e.Path)
			}
		}
		return byDir
	})
}

// aliasesOf returns the aliases that hold in a folder.
func aliasesOf(w *eval.World, dir string) aliases {
	return eval.Memo(w, aliasesKey(dir), func() (all aliases) {
		if dir != "." {
			all = aliasesOf(w, path.Dir(dir))
		}
		for _, file := range settingsByFolder(w)[dir] {
			own := aliases{}
			maps.Copy(own, all)
			own.read(w, dir, file)
			all = own
		}
		return all
	})
}

var (
	railsPin    = regexp.MustCompile(`(?m)^\s*pin\s+["']([^"']+)["'](?:.*\bto:\s*["']([^"']+)["'])?`)
	railsPinAll = regexp.MustCompile(`(?m)^\s*pin_all_from\s+["']([^"']+)["'].*\bunder:\s*["']([^"']+)["']`)
	symfonyPath = regexp.MustCompile(`'([^']+)'\s*=>\s*\[\s*'path'\s*=>\s*'(\./[^']+)'`)
)

func (a aliases) read(w *eval.World, dir, file string) {
	switch name := path.Base(file); {
	case name == "importmap.rb":
		for _, m := range railsPin.FindAllStringSubmatch(string(w.Manifest(file)), -1) {
			a.add(m[1], path.Join(dir, "app/javascript"), cmp.Or(m[2], m[1]))
		}
		for _, m := range railsPinAll.FindAllStringSubmatch(string(w.Manifest(file)), -1) {
			a.add(m[2], dir, m[1])
		}
	case name == "importmap.php":
		for _, m := range symfonyPath.FindAllStringSubmatch(string(w.Manifest(file)), -1) {
			a.add(m[1], dir, m[2])
		}
	case strings.Contains(name, ".json"):
		var table struct{ Imports map[string]string }
		readJSON(w, file, &table)
		for _, name := range slices.Sorted(maps.Keys(table.Imports)) {
			a.add(name, dir, table.Imports[name])
		}
	default:
		a.readBundler(w, dir, file)
	}
}

// readBundler reads the aliases that a framework has unasked, and those under the key alias. The settings are code, and are not run.
func (a aliases) readBundler(w *eval.World, dir, file string) {
	switch tool, _, _ := strings.Cut(path.Base(file), "."); tool {
	case "svelte":
		a.add("$lib", dir, "src/lib")
	case "nuxt":
		for name, target := range map[string]string{"~": nuxtSource(w, dir), "@": nuxtSource(w, dir), "~~": ".", "@@": ".", "#shared": "shared"} {
			a.add(name, dir, target)
		}
	}
	f := w.File(file)
	if f == nil || f.Whole() == nil {
		return
	}
	u := f.Whole()
	for id := range facts.ExprID(len(u.Exprs)) {
		if at := (eval.Site{Unit: u, ID: id}); at.Expr().Op == facts.OpPair && at.Name() == "alias" {
			for _, item := range itemsOf(at.X()) {
				a.readAlias(dir, item)
			}
		}
	}
}

// readAlias reads "@": path.resolve(__dirname, "src"), or { find: "@", replacement: "/src" }.
func (a aliases) readAlias(dir string, item eval.Site) {
	if item.Expr().Op == facts.OpPair {
		a.add(item.Name(), dir, pathIn(item.X(), maxPathSteps))
		return
	}
	options := map[string]string{}
	for _, pair := range itemsOf(item) {
		options[pair.Name()] = pathIn(pair.X(), maxPathSteps)
	}
	a.add(options["find"], dir, options["replacement"])
}

// written returns the literal that an expression is, or that a variable of its file holds.
func written(at eval.Site) eval.Site {
	if x := at.Expr(); x.Op == facts.OpName && x.List != 0 {
		at.ID = at.Unit.Decls[at.Unit.DeclList(x.List)[0]].Value
	}
	at.ID = at.Unit.Written(at.ID)
	return at
}

func itemsOf(at eval.Site) []eval.Site {
	if at = written(at); at.Expr().Op == facts.OpItems {
		return at.List()
	}
	return nil
}

// maxPathSteps bounds the calls and variables that a path is made of.
const maxPathSteps = 5

// pathIn joins the strings in an expression that makes a path. All else in it is taken for the folder of the settings.
func pathIn(at eval.Site, steps int) (joined string) {
	switch at = written(at); {
	case at.Expr().IsText():
		return at.Name()
	case steps > 0 && (at.Expr().IsCall() || at.Expr().Op == facts.OpTemplate):
		for _, part := range at.List() {
			joined = path.Join(joined, pathIn(part, steps-1))
		}
	case steps > 0 && at.Expr().Op == facts.OpMember: // new URL("./src", import.meta.url).pathname
		return pathIn(at.X(), steps-1)
	}
	return joined
}

// packageBehind returns what an import names behind npm: and a version, or behind a dependency such as "old": "npm:cart@1".
func packageBehind(w *eval.World, dir, spec string) string {
	name, subpath := splitPackage(spec)
	if pkg := packageOf(w, dir); pkg != nil {
		if target := cmp.Or(pkg.Dependencies[name], pkg.DevDependencies[name]); strings.HasPrefix(target, "npm:") {
			spec = target + subpath
		} else if target, ok := strings.CutPrefix(target, "workspace:"); ok && strings.LastIndexByte(target, '@') > 0 {
			spec = "npm:" + target + subpath
		}
	}
	rest, isAlias := strings.CutPrefix(spec, "npm:")
	if !isAlias {
		return spec
	}
	name, subpath = splitPackage(rest)
	if version := strings.LastIndexByte(name, '@'); version > 0 {
		name = name[:version]
	}
	return name + subpath
}

// splitPackage returns @shop/cart and /server for @shop/cart/server.
func splitPackage(spec string) (name, subpath string) {
	parts := strings.Split(spec, "/")
	length := 1
	if strings.HasPrefix(spec, "@") {
		length = min(2, len(parts))
	}
	name = strings.Join(parts[:length], "/")
	return name, spec[len(name):]
}

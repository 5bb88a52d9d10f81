package django

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
)

// mount is what the includes above a pattern put before its path and its name.
type mount struct{ path, namespace string }

// maxIncludes bounds the includes and variables above one pattern.
const maxIncludes = 8

func routes(m link.Match) (found []link.Found) {
	if includes(m) {
		return nil
	}
	for _, above := range mountsOf(m, m.Site, maxIncludes) {
		for _, h := range handlers(m) {
			found = append(found, link.Found{Text: link.RouteText(h.method, above.path+pattern(m)), Runs: h.runs})
		}
	}
	return found
}

func routeNames(m link.Match) (found []link.Found) {
	name := link.Arg(3, "name")(m)
	if name == "" || includes(m) {
		return nil
	}
	for _, above := range mountsOf(m, m.Site, maxIncludes) {
		if f := (link.Found{Text: above.namespace + name, Runs: allRuns(handlers(m))}); !slices.ContainsFunc(found, func(other link.Found) bool { return other.Text == f.Text }) {
			found = append(found, f)
		}
	}
	return found
}

func includes(m link.Match) bool { return link.Words("include urls").Has(m.Args()[1].Name()) }

// pattern reads a path, as path() would spell it even if it is a regular expression.
func pattern(m link.Match) string {
	text := link.Arg(0, "route prefix")(m)
	if m.Word == "path" {
		return text
	}
	return fromRegexp(text)
}

var (
	groupName = regexp.MustCompile(`^\(\?P<(\w+)>`)
	// repeated matches a class of characters outside a group, as \d+ or [a-z]*.
	repeated = regexp.MustCompile(`(\\[dwS]|\[[^\]]*\])[+*]?`)
	marks    = strings.NewReplacer("^", "", "$", "", `\Z`, "", "/?", "/", `\`, "", ".*", "*", ".+", "*")
)

// fromRegexp turns ^users/(?P<pk>\d+)(\.json)?/?$ into users/<pk>/.
func fromRegexp(text string) (path string) {
	for text != "" {
		open := strings.IndexByte(text, '(')
		if open < 0 {
			open = len(text)
		}
		path += marks.Replace(repeated.ReplaceAllString(text[:open], "<>"))
		group := text[open : open+groupLength(text[open:])]
		text = text[open+len(group):]
		name := groupName.FindStringSubmatch(group)
		switch {
		case group == "":
		case strings.HasPrefix(text, "?"):
			text = text[1:]
		case name == nil:
			path += "<>"
		case strings.HasSuffix(group, ">.*)"), strings.HasSuffix(group, ">.+)"):
			path += "<path:" + name[1] + ">"
		default:
			path += "<" + name[1] + ">"
		}
	}
	return path
}

// groupLength returns the length of the group that a text starts with.
func groupLength(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

// mountsOf follows a pattern, or a list of them, up through each include. There is at least one mount.
func mountsOf(m link.Match, at eval.Site, steps int) (mounts []mount) {
	if steps == 0 {
		return []mount{{}}
	}
	if call, passed := m.PassedTo(at); passed {
		return mountsThrough(call, "", steps-1)
	}
	for m.Parent(at).ID != 0 && !m.Holder(at).Ok() {
		at = m.Parent(at)
	}
	if list := m.Holder(at); list.Ok() && list.Name() != "urlpatterns" {
		mounts = mountsOfVariable(m, list, steps-1)
	}
	if len(mounts) == 0 {
		return mountsOfModule(m, at.Unit, steps-1)
	}
	return mounts
}

func mountsOfVariable(m link.Match, list eval.Def, steps int) (mounts []mount) {
	for _, at := range m.References(list) {
		if member := m.Parent(at); member.Expr().Op == facts.OpMember { // router.urls, and not router.register
			if at = member; at.Name() != "urls" {
				continue
			}
		}
		if at.Expr().Role == facts.Read {
			mounts = append(mounts, mountsOf(m, at, steps)...)
		}
	}
	return distinct(mounts)
}

func distinct(mounts []mount) []mount {
	slices.SortFunc(mounts, func(a, b mount) int {
		return cmp.Or(cmp.Compare(a.path, b.path), cmp.Compare(a.namespace, b.namespace))
	})
	return slices.Compact(mounts)
}

// mountsThrough goes on from a call that takes patterns. app is the app_name of their module.
func mountsThrough(call link.Match, app string, steps int) (mounts []mount) {
	path, namespaces := "", []string{""}
	switch {
	case patterns.Has(call.Word):
		path = pattern(call)
	case call.Word == "include":
		if pair := call.Args()[0]; app == "" && pair.Expr().Op == facts.OpTuple && len(pair.List()) == 2 { // include((patterns, "app"))
			app, _ = call.Text(pair.List()[1])
		}
		// reverse takes the name of the application, or that of this instance of it.
		namespaces = []string{cmp.Or(app, link.Keyword("namespace")(call)), cmp.Or(link.Keyword("namespace")(call), app)}
	}
	for _, above := range mountsOf(call, call.Site, steps) {
		for _, namespace := range namespaces {
			mounts = append(mounts, mount{above.path + path, above.namespace + strings.TrimPrefix(namespace+":", ":")})
		}
	}
	return distinct(mounts)
}

type moduleKey struct {
	unit  *eval.Unit
	steps int
}

func mountsOfModule(m link.Match, u *eval.Unit, steps int) []mount {
	return eval.Memo(m.World, moduleKey{u, steps}, func() (mounts []mount) {
		app := ""
		if apps := u.Top("app_name"); len(apps) > 0 {
			app, _ = m.Text(apps[0].Site(apps[0].Decl().Value))
		}
		for _, call := range m.CallsAnywhere("include") {
			if len(call.Args()) > 0 && call.Site.Unit.Source != u.Source && namesModule(call, call.Args()[0], u.Source) {
				mounts = append(mounts, mountsThrough(call, app, steps)...)
			}
		}
		if len(mounts) == 0 {
			return []mount{{namespace: strings.TrimPrefix(app+":", ":")}}
		}
		return distinct(mounts)
	})
}

// namesModule reports whether an argument of include is a file: "shop.urls", shop.urls, or shop.urls.urlpatterns.
func namesModule(m link.Match, arg eval.Site, file *eval.File) bool {
	if arg.Expr().Op == facts.OpTuple && len(arg.List()) > 0 {
		arg = arg.List()[0]
	}
	if dotted, isText := m.Text(arg); isText {
		module := strings.TrimSuffix(strings.TrimSuffix(file.Path, ".py"), "/__init__")
		return strings.HasSuffix("/"+module, "/"+strings.ReplaceAll(dotted, ".", "/"))
	}
	if list := m.Named(arg); list.Ok() {
		return list.Name() == "urlpatterns" && list.Unit.Source == file
	}
	return m.Value(arg).File == file
}

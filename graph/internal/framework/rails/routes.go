package rails

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
)

// table is what one file of routes declares and names.
type table struct {
	link.Match
	paths, helpers, actions []link.Found
	// calls and blocks hold what lies directly in each block.
	calls    map[facts.DeclID][]eval.Site
	blocks   map[facts.DeclID][]facts.DeclID
	concerns map[string]facts.DeclID
	// walked counts the blocks that were read, since a concern may name itself.
	walked int
}

const maxBlocks = 5000

// scope is what the blocks around a route add to it.
type scope struct {
	path, module, controller string
	// before and after go around the route's own name: "admin" and "post" make preview_admin_post.
	before, after string
	// shallowPath and shallowName are those of the namespaces alone, which is all that a shallow member gets.
	shallow                  bool
	shallowPath, shallowName string
	// member, collection and fresh are set directly inside a resource.
	member, collection, fresh *scope
}

type tableKey struct{ unit *eval.Unit }

func read(m link.Match) *table {
	u := m.Def.Unit
	return eval.Memo(m.World, tableKey{u}, func() *table {
		t := &table{Match: m, calls: map[facts.DeclID][]eval.Site{}, blocks: map[facts.DeclID][]facts.DeclID{}, concerns: map[string]facts.DeclID{}}
		for id := range facts.ExprID(len(u.Exprs)) {
			if at := m.Def.Site(id); at.Expr().IsCall() && at.Head().Expr().Op == facts.OpName {
				t.calls[at.Expr().In] = append(t.calls[at.Expr().In], at)
			}
		}
		for id := facts.DeclID(1); int(id) < len(u.Decls); id++ {
			if d := &u.Decls[id]; d.Kind == facts.Function {
				t.blocks[d.Parent] = append(t.blocks[d.Parent], id)
			}
		}
		t.walk(0, scope{})
		return t
	})
}

func (t *table) walk(block facts.DeclID, s scope) {
	if t.walked++; t.walked > maxBlocks {
		return
	}
	left := slices.Clone(t.blocks[block])
	for _, at := range t.calls[block] {
		inner, opens := t.statement(t.At(at), s)
		// The facts do not tie a block to its call, so it is the one that starts where the call ends.
		end := max(at.Expr().End, at.Expr().Pos+uint32(len(at.Name())))
		i := slices.IndexFunc(left, func(id facts.DeclID) bool { return at.Unit.Decls[id].Start-end <= 2 })
		if i < 0 {
			continue
		}
		if opens {
			t.walk(left[i], inner)
		} else if at.Name() == "concern" {
			t.concerns[link.Arg(0, "")(t.At(at))] = left[i]
		}
		left = slices.Delete(left, i, i+1)
	}
	for _, id := range left { // as in routes.draw do, or kinds.each do
		t.walk(id, s)
	}
}

// statement reads one call, and returns the scope of its block, if routes are declared there.
func (t *table) statement(m link.Match, s scope) (scope, bool) {
	switch m.Word {
	case "get", "post", "put", "patch", "delete", "options", "match", "root":
		t.route(m, s.on(option(m, "on")))
		return s, false
	case "resources", "resource":
		inner := s
		for _, name := range positional(m) {
			inner = t.resource(m, s, name)
		}
		return inner, true
	case "namespace":
		name := link.Arg(0, "")(m)
		return s.nest(optionOr(m, "path", name), optionOr(m, "module", name), optionOr(m, "as", name)), true
	case "scope":
		inner := s.nest(optionOr(m, "path", path.Join(positional(m)...)), option(m, "module"), option(m, "as"))
		inner.controller = cmp.Or(option(m, "controller"), s.controller)
		return inner, true
	case "controller":
		s.controller = link.Arg(0, "")(m)
	case "shallow":
		s.shallow = true
	case "member", "collection", "new":
		return s.on(m.Word), true
	case "concerns":
		t.include(positional(m), s)
	}
	return s, m.Word != "concern"
}

func (s scope) on(level string) scope {
	if inner := map[string]*scope{"member": s.member, "collection": s.collection, "new": s.fresh}[level]; inner != nil {
		return *inner
	}
	return s
}

func (s scope) nest(folder, module, name string) scope {
	if s.member == nil {
		s.shallowPath, s.shallowName = link.JoinPath(s.shallowPath, folder), joinName(s.shallowName, name)
	}
	s.path, s.module, s.before = link.JoinPath(s.path, folder), path.Join(s.module, module), joinName(s.before, name)
	return s
}

func (t *table) include(concerns []string, s scope) {
	for _, name := range concerns {
		if block, known := t.concerns[name]; known {
			t.walk(block, s)
		}
	}
}

// resource declares the usual actions, and returns the scope of what is nested in them.
func (t *table) resource(m link.Match, s scope, name string) scope {
	isPlural, as, folder := m.Word == "resources", optionOr(m, "as", name), optionOr(m, "path", name)
	s.module = path.Join(s.module, option(m, "module"))
	s.controller, s.shallow = optionOr(m, "controller", name), s.shallow || has(m, "shallow")
	s.member, s.collection, s.fresh = nil, nil, nil
	one, many, id := as, as, ""
	if !isPlural {
		s.controller = optionOr(m, "controller", link.Plural(name))
	} else if one, id = link.Singular(as), optionOr(m, "param", "id"); one == many {
		many += "_index"
	}
	collection, member, fresh := s, s, s
	collection.path, collection.before, collection.after = link.JoinPath(s.path, folder), "", joinName(s.before, many)
	fresh.path, fresh.before, fresh.after = collection.path+"/new", "", joinName("new", s.before, one)
	if s.shallow && isPlural {
		s.path, s.before = s.shallowPath, s.shallowName
	}
	member.path, member.before, member.after = link.JoinPath(s.path, folder), "", joinName(s.before, one)
	s.path, s.before, s.after = member.path, member.after, ""
	if isPlural {
		member.path, s.path = member.path+"/:"+id, member.path+"/:"+one+"_"+id
	}
	t.usualActions(m, collection, member, fresh)
	if s.member, s.collection, s.fresh = &member, &collection, &fresh; !isPlural {
		s.after, s.before = "", member.after
	}
	t.include(list(m, "concerns"), s)
	return s
}

func (t *table) usualActions(m link.Match, collection, member, fresh scope) {
	only, except := list(m, "only"), list(m, "except")
	for _, usual := range []struct {
		action, method, word string
		in                   scope
	}{
		{"index", "GET", "", collection}, {"create", "POST", "", collection}, {"new", "GET", "", fresh}, {"edit", "GET", "edit", member},
		{"show", "GET", "", member}, {"update", "PATCH|PUT", "", member}, {"destroy", "DELETE", "", member},
	} {
		isListed := slices.Contains(only, usual.action)
		isLeftOut := has(m, "only") && !isListed || slices.Contains(except, usual.action)
		if isLeftOut || usual.action == "index" && m.Word == "resource" {
			continue
		}
		t.add(m, usual.in, usual.method, usual.word, joinName(usual.word, usual.in.after), usual.in.controller, usual.action)
		// Few applications write every action that a bare `resources` routes to.
		t.actions[len(t.actions)-1].Unsure = t.actions[len(t.actions)-1].Unsure || !isListed
	}
}

// plainPath matches the paths from which Rails makes a route's name, and by default its action.
var plainPath = regexp.MustCompile(`^[\w/-]+$`)

func (t *table) route(m link.Match, s scope) {
	own, to := pathAndTarget(m)
	method, name := m.Word, ""
	if word := strings.Trim(strings.ReplaceAll(own, "-", "_"), "/"); plainPath.MatchString(word) {
		name = strings.ReplaceAll(word, "/", "_")
	}
	switch m.Word {
	case "root":
		own, to, method, name = "", cmp.Or(to, own), "GET", "root"
	case "match":
		method = strings.Join(list(m, "via"), "|")
	}
	controller, action := cmp.Or(option(m, "controller"), s.controller), option(m, "action")
	folder, last := path.Split(strings.Trim(strings.ReplaceAll(own, "-", "_"), "/"))
	if named, rest, isPair := strings.Cut(to, "#"); isPair {
		controller, action = cmp.Or(named, controller), rest
	} else if action = cmp.Or(action, to); action == "" && name != "" { // get "photos/search"
		controller, action = cmp.Or(controller, strings.TrimSuffix(folder, "/")), last
	}
	if name = optionOr(m, "as", name); name != "" {
		name = joinName(s.before, name, s.after)
	}
	t.add(m, s, method, optionOr(m, "path", own), name, controller, action)
}

// pathAndTarget reads both `get "a", to: "b#c"` and `get "a" => "b#c"`.
func pathAndTarget(m link.Match) (own, to string) {
	args := m.Args()
	if len(args) == 0 || args[0].Expr().Op != facts.OpSpread {
		return link.Arg(0, "")(m), option(m, "to")
	}
	// The facts keep only the value of such a pair. Its key is the first string after the call.
	to, _ = m.Text(args[0].X())
	for id := m.Site.ID + 1; id < args[0].X().ID; id++ {
		if key := m.Def.Site(id); key.Expr().IsText() {
			own, _ = m.Text(key)
			return own, to
		}
	}
	return eval.Hole, to
}

func (t *table) add(m link.Match, s scope, method, own, name, controller, actionName string) {
	var runs []eval.Def
	if controller != "" && actionName != "" && actionName != eval.Hole {
		if absolute, isAbsolute := strings.CutPrefix(controller, "/"); isAbsolute {
			controller = absolute
		} else {
			controller = path.Join(s.module, controller)
		}
		named := action(m, t.File[1], controller, actionName)
		named.Site, runs = m.Site, named.Runs
		t.actions = append(t.actions, named)
	}
	for _, full := range withOptionalParts(link.JoinPath(s.path, own)) {
		t.paths = append(t.paths, link.Found{Text: link.RouteText(method, full), Site: m.Site, Runs: runs})
	}
	t.helpers = append(t.helpers, link.Found{Text: name, Site: m.Site, Runs: runs})
}

var optionalPart = regexp.MustCompile(`\([^()]*\)`)

// withOptionalParts spells "(/:locale)/posts(.:format)" with none of its optional parts, and with all.
func withOptionalParts(pattern string) []string {
	pattern = strings.ReplaceAll(pattern, "(.:format)", "")
	shortest := pattern
	for optionalPart.MatchString(shortest) {
		shortest = optionalPart.ReplaceAllString(shortest, "")
	}
	longest := strings.NewReplacer("(", "", ")", "").Replace(pattern)
	return slices.Compact([]string{path.Clean("/" + shortest), path.Clean("/" + longest)})
}

func joinName(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "_")
}

func option(m link.Match, key link.Words) string { return link.Keyword(key)(m) }

func has(m link.Match, key link.Words) bool {
	_, given := m.Keyword(key)
	return given
}

// optionOr reads an option that may be given as "" or nil, which is not the same as leaving it out.
func optionOr(m link.Match, key link.Words, fallback string) string {
	value, given := m.Keyword(key)
	switch {
	case !given:
		return fallback
	case value.Expr().Op == facts.OpNull:
		return ""
	}
	return option(m, key)
}

func list(m link.Match, key link.Words) []string {
	value, _ := m.Keyword(key)
	return m.Texts(value)
}

func positional(m link.Match) (texts []string) {
	for _, arg := range m.Args() {
		if op := arg.Expr().Op; op == facts.OpNamed || op == facts.OpSpread {
			continue
		}
		if listed := m.Texts(arg); len(listed) > 0 {
			texts = append(texts, listed...)
		} else {
			texts = append(texts, eval.Hole)
		}
	}
	return texts
}

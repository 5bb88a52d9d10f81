package link

import (
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// Verbs lists the methods of HTTP.
const Verbs Words = "get post put patch delete head options trace"

// Path reads a name for [Route]: a method, which may be "", and the parts of a path, joined by slashes.
func Path(method Reader, parts ...Reader) Reader {
	return func(m Match) string {
		var texts []string
		for _, read := range parts {
			texts = append(texts, read(m))
		}
		return RouteText(method(m), texts...)
	}
}

// RouteText spells a name for [Route] from a method, which may be "", and the parts of a path.
func RouteText(method string, parts ...string) string {
	path := JoinPath(parts...)
	if path == "" || path == eval.Hole {
		path = "/" + path
	}
	return strings.TrimSpace(strings.ToUpper(method) + " " + path)
}

// JoinPath joins the parts of a path with one slash before each.
func JoinPath(parts ...string) (joined string) {
	for _, part := range parts {
		// A hole that comes first is a prefix, which brings its own slash or is empty.
		isPrefix := strings.HasPrefix(part, eval.Hole+"/") || part == eval.Hole
		switch {
		case joined == "" && isPrefix:
			joined = part
		case part != "":
			joined = strings.TrimSuffix(joined, "/") + "/" + strings.TrimPrefix(part, "/")
		}
	}
	return joined
}

// Routes is for [Rule.Finds]. It reads a route for each path that a decorator lists, under each that its class's does.
func Routes(method Reader, classDecorators, keywords Words, prefix Reader) func(Match) []Found {
	return func(m Match) (found []Found) {
		prefixes := []string{""}
		for _, class := range m.Lineage(m.Class()) {
			if marked, ok := m.Decorator(class.Def, classDecorators); ok {
				prefixes = marked.paths(keywords)
				break
			}
		}
		for _, start := range prefixes {
			for _, own := range m.paths(keywords) {
				found = append(found, Found{Text: RouteText(method(m), prefix(m), start, own)})
			}
		}
		return found
	}
}

func (m Match) paths(keywords Words) []string {
	value, named := m.Keyword(keywords)
	if args := m.Args(); !named && len(args) > 0 && args[0].Expr().Op != facts.OpNamed {
		value = args[0]
	}
	if texts := m.Texts(value); len(texts) > 0 {
		return texts
	}
	return []string{Arg(0, keywords)(m)}
}

// Lineage returns a class and its ancestors, or nothing if there is no class.
func (m Match) Lineage(class eval.Def) []*eval.Value {
	if !class.Ok() {
		return nil
	}
	return m.Eval.Lineage(class)
}

// Verb reads the method of HTTP in the place's own name, as in GetMapping, HttpGet, MapGet or do_GET.
func Verb(m Match) string {
	word := strings.ToLower(m.Word)
	for verb := range strings.FieldsSeq(string(Verbs + " websocket all")) {
		if strings.Contains(word, verb) {
			return strings.ToUpper(verb)
		}
	}
	return ""
}

// Methods reads an option such as methods=["GET", "POST"] or method = RequestMethod.POST.
func Methods(m Match) string {
	value, ok := m.Keyword("method methods")
	if !ok {
		return ""
	}
	return MethodsIn(m, value)
}

// MethodsIn reads the methods that some values name, as "GET", http.MethodGet, HttpMethod.Get, or a list of such.
func MethodsIn(m Match, values ...eval.Site) string {
	var named []string
	for _, value := range values {
		for _, item := range append(m.Items(value), value) {
			name := strings.TrimPrefix(strings.TrimPrefix(m.Written(item).Name(), "Method"), "METHOD_")
			if Verbs.Has(name) && !item.Expr().IsCall() {
				named = append(named, strings.ToUpper(name))
			}
		}
	}
	return strings.Join(named, "|")
}

// HandlersFrom finds the functions among the arguments from a position on. A negative one counts from the end.
func HandlersFrom(position int) func(Match) []eval.Def {
	return func(m Match) []eval.Def {
		args, from := m.Args(), position
		if from < 0 {
			from = max(len(args)+from, 0)
		}
		return m.Handlers(args[min(from, len(args)):]...)
	}
}

// TakesHandler reports whether the call's last argument is itself a function, and not a call that may return one.
func (m Match) TakesHandler() bool {
	args := m.Args()
	if len(args) < 2 {
		return false
	}
	last := args[len(args)-1]
	if last.Expr().Op == facts.OpNamed {
		last = last.X()
	}
	return !last.Expr().IsCall() && len(m.Handlers(last)) > 0
}

// IsAnswered reports whether code waits for the call's result or keeps it. That tells the request
// `await api.post("/carts", encode(cart))` from the route `api.Post("/carts", handleCarts(db))`.
func (m Match) IsAnswered() bool {
	waits := slices.ContainsFunc(m.Then(), func(then Match) bool { return Words("then catch subscribe pipe json").Has(then.Word) })
	return waits || m.Parent(m.Site).Expr().Op == facts.OpUnwrap || m.Holder(m.Site).Ok()
}

// FieldValue finds the function that a field is given.
func FieldValue(m Match) []eval.Def { return m.Handlers(m.Site.X()) }

// Handlers returns the functions among some expressions, with those that wrap them: auth(create) gives both.
func (m Match) Handlers(sites ...eval.Site) (runs []eval.Def) {
	for _, at := range sites {
		switch x := at.Expr(); {
		case x.Op == facts.OpNamed:
			runs = append(runs, m.Handlers(at.X())...)
		case x.Op == facts.OpDecl:
			if d := (eval.Def{Unit: at.Unit, ID: facts.DeclID(x.N())}); d.Kind() == facts.Function {
				runs = append(runs, d)
			}
		case x.IsCall():
			runs = slices.Concat(runs, m.functions(at), m.Handlers(at.List()...))
			if chained := at.Head().X(); chained.Expr().IsCall() { // get(list).post(create)
				runs = append(runs, m.Handlers(chained)...)
			}
		case x.Op == facts.OpName, x.Op == facts.OpMember:
			runs = append(runs, m.functions(at)...)
		}
	}
	return runs
}

// functions returns the function that a reference names, or that the variable which it names holds.
func (m Match) functions(at eval.Site) (defs []eval.Def) {
	for _, t := range m.Resolve(at.Head()).Targets {
		if t.IsStub() || t.Kind() == facts.Type {
			continue
		}
		if t.Kind() == facts.Function {
			return []eval.Def{t.Def}
		}
		if v := m.DeclValue(t.Def); v.Kind == eval.KindFunc && hasBody(v.Def) {
			defs = append(defs, v.Def)
		} else if wrapsLambda(t.Site(t.Decl().Value)) { // const list = catchErrors(() => {…})
			defs = append(defs, t.Def)
		}
	}
	return defs
}

func hasBody(fn eval.Def) bool { return !fn.IsStub() && fn.Decl().Body < fn.Decl().End }

func wrapsLambda(value eval.Site) bool {
	return value.Expr().IsCall() && slices.ContainsFunc(value.List(), func(arg eval.Site) bool { return arg.Expr().Op == facts.OpDecl })
}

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

// handler is what runs for one method of HTTP, or with none, for any.
type handler struct {
	method string
	runs   []eval.Def
}

// hooks are the methods that generic views call on their way to a response.
const hooks = "setup dispatch initial test_func has_permission get_permissions get_queryset filter_queryset get_object " +
	"get_serializer_class get_serializer get_serializer_context get_form get_form_class get_form_kwargs get_initial " +
	"get_context_data get_template_names form_valid form_invalid get_success_url get_redirect_url render_to_response"

// writeHooks has those that the REST framework calls for one action alone.
var writeHooks = map[string]string{"create": "perform_create", "update": "perform_update", "partial_update": "perform_update update", "destroy": "perform_destroy"}

func methods(m link.Match, class eval.Def, names string) (defs []eval.Def) {
	for name := range strings.FieldsSeq(names) {
		defs = append(defs, eval.Keep(m.Method(class, name), func(d eval.Def) bool { return d.Kind() == facts.Function })...)
	}
	return defs
}

func allRuns(handlers []handler) (runs []eval.Def) {
	for _, h := range handlers {
		runs = append(runs, eval.Keep(h.runs, func(d eval.Def) bool { return !slices.ContainsFunc(runs, d.Same) })...)
	}
	return runs
}

// handlers finds what a pattern runs: a function, or the class in login_required(CartView.as_view()).
func handlers(m link.Match) []handler {
	for args := m.Args()[1:]; len(args) > 0; args = args[1:] {
		switch call := m.At(m.Held(args[0])); {
		case !call.Site.Expr().IsCall():
		case call.Word == "as_view":
			return classHandlers(call)
		case call.Site == args[0]:
			args = append(args, call.Args()...)
		}
	}
	return []handler{{runs: link.HandlersFrom(1)(m)}}
}

func classOf(m link.Match, at eval.Site) eval.Def {
	if d := m.Named(at); d.Ok() && d.Kind() == facts.Type {
		return d
	}
	return eval.Def{}
}

// classHandlers finds what a call of as_view runs for each method.
func classHandlers(m link.Match) (all []handler) {
	class := classOf(m, m.Receiver())
	if !class.Ok() {
		return []handler{{}}
	}
	common := append([]eval.Def{class}, methods(m, class, hooks)...)
	if args := m.Args(); len(args) > 0 && len(m.Items(args[0])) > 0 { // as_view({"get": "list"})
		for _, pair := range m.Items(args[0]) {
			action, _ := m.Text(pair.X())
			all = append(all, handler{pair.Name(), slices.Concat(common, methods(m, class, writeHooks[action]+" "+action))})
		}
		return all
	}
	for verb := range strings.FieldsSeq(string(link.Verbs)) {
		if own := methods(m, class, verb); len(own) > 0 {
			all = append(all, handler{verb, slices.Concat(common[1:], own)})
		}
	}
	if len(all) == 0 || isGeneric(m, class) {
		generic := methods(m, class, "perform_create perform_update perform_destroy list create retrieve update partial_update destroy")
		all = append(all, handler{runs: slices.Concat(common[1:], generic, common[:1])})
	}
	return all
}

// isGeneric reports whether a view inherits from a library's that answers some methods by itself, as ListView does.
func isGeneric(m link.Match, class eval.Def) bool {
	return slices.ContainsFunc(m.Lineage(class), func(v *eval.Value) bool {
		name := v.Name[strings.LastIndexByte(v.Name, '.')+1:]
		return v.Kind == eval.KindExternal && strings.HasSuffix(name, "View") && !link.Words("View APIView GenericAPIView").Has(name)
	})
}

// viewMethods makes a call of as_view the caller of the methods that the view runs.
func viewMethods(m link.Match) []link.Found { return naming(m.Receiver().Name(), classHandlers(m)) }

func naming(class string, handlers []handler) []link.Found {
	functions := eval.Keep(allRuns(handlers), func(d eval.Def) bool { return d.Kind() == facts.Function })
	return []link.Found{{Text: class, Runs: functions, Optional: true}}
}

// isViewSet tells router.register("carts", CartViewSet) from admin.site.register(Cart, CartAdmin).
func isViewSet(m link.Match) bool {
	return len(m.Args()) > 1 && m.Receiver().ID != 0 && link.Arg(0, "prefix")(m) != eval.Hole && viewSet(m).Ok()
}

func viewSet(m link.Match) eval.Def {
	if named, given := m.Keyword("viewset"); given {
		return classOf(m, named)
	}
	return classOf(m, m.Args()[1])
}

// viewSetRoute is one route that a router makes of a view set.
type viewSetRoute struct {
	handler
	path, name string
}

var usualActions = []struct{ action, method, path, name, mixins string }{
	{"list", "GET", "", "list", "ListModelMixin ReadOnlyModelViewSet"},
	{"create", "POST", "", "list", "CreateModelMixin"},
	{"retrieve", "GET", "<pk>/", "detail", "RetrieveModelMixin ReadOnlyModelViewSet"},
	{"update", "PUT", "<pk>/", "detail", "UpdateModelMixin"},
	{"partial_update", "PATCH", "<pk>/", "detail", "UpdateModelMixin"},
	{"destroy", "DELETE", "<pk>/", "detail", "DestroyModelMixin"},
}

func actions(m link.Match) (all []viewSetRoute) {
	class := viewSet(m)
	common := methods(m, class, hooks)
	for _, usual := range usualActions {
		own := methods(m, class, writeHooks[usual.action]+" "+usual.action)
		if len(methods(m, class, usual.action)) == 0 {
			if !inherits(m, class, link.Words("ModelViewSet "+usual.mixins)) {
				continue
			}
			own = append(own, class)
		}
		all = append(all, viewSetRoute{handler{usual.method, slices.Concat(common, own)}, usual.path, usual.name})
	}
	for _, ancestor := range m.Lineage(class) {
		if !ancestor.Def.Ok() {
			continue
		}
		for d := range ancestor.Def.AllChildren() {
			if marked, ok := m.Decorator(d, "action"); ok {
				all = append(all, extraAction(marked, d, common))
			}
		}
	}
	return all
}

func inherits(m link.Match, class eval.Def, bases link.Words) bool {
	return slices.ContainsFunc(m.Lineage(class), func(v *eval.Value) bool { return bases.Has(v.Name[strings.LastIndexByte(v.Name, '.')+1:]) })
}

// isDetail matches detail=True. The facts do not keep which of True and False an argument is.
var isDetail = regexp.MustCompile(`\bdetail\s*=\s*True`)

func extraAction(marked link.Match, d eval.Def, common []eval.Def) viewSetRoute {
	r := viewSetRoute{
		handler: handler{cmp.Or(link.Methods(marked), "GET"), append(slices.Clip(common), d)},
		path:    fromRegexp(cmp.Or(link.Keyword("url_path")(marked), d.Name())) + "/",
		name:    cmp.Or(link.Keyword("url_name")(marked), strings.ReplaceAll(d.Name(), "_", "-")),
	}
	marked.Def = d
	content, call := marked.Content(), marked.Site.Expr()
	if call.Pos < call.End && int(call.End) <= len(content) && isDetail.Match(content[call.Pos:call.End]) {
		r.path = "<pk>/" + r.path
	}
	return r
}

func routerMounts(m link.Match) (mounts []mount) {
	if router := m.Named(m.Receiver()); router.Ok() {
		mounts = mountsOfVariable(m, router, maxIncludes)
	}
	if len(mounts) == 0 {
		return mountsOfModule(m, m.Site.Unit, maxIncludes)
	}
	return mounts
}

func viewSetRoutes(m link.Match) (found []link.Found) {
	for _, above := range routerMounts(m) {
		for _, r := range actions(m) {
			found = append(found, link.Found{Text: link.RouteText(r.method, above.path+pattern(m), r.path), Runs: r.runs})
		}
	}
	return found
}

func viewSetNames(m link.Match) (found []link.Found) {
	base := cmp.Or(link.Arg(2, "basename base_name")(m), modelName(m))
	for _, above := range routerMounts(m) {
		for _, r := range actions(m) {
			found = append(found, link.Found{Text: above.namespace + base + "-" + r.name, Runs: r.runs})
		}
	}
	return found
}

// modelName reads the "cart" of queryset = Cart.objects.all(), which is a view set's name by default.
func modelName(m link.Match) string {
	for _, field := range m.Method(viewSet(m), "queryset") {
		at := field.Site(field.Decl().Value)
		for at.Expr().IsCall() || at.Expr().Op == facts.OpMember && at.Name() != "objects" {
			at = at.X()
		}
		if at.Name() == "objects" {
			return strings.ToLower(at.X().Name())
		}
	}
	return eval.Hole
}

func viewSetMethods(m link.Match) []link.Found {
	var handlers []handler
	for _, r := range actions(m) {
		handlers = append(handlers, r.handler)
	}
	return naming(viewSet(m).Name(), handlers)
}

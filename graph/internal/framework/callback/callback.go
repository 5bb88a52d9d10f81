// Package callback describes the ways in which any library reaches a function that no code of the repository calls.
// What one framework calls by name is in package lifecycle.
//
// Invariant: each row needs evidence at the function or in how it is handed over. A supertype from a library is not
// enough, since an unused method of a model must still look unused.
package callback

import (
	"fmt"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
)

// Framework holds the rows, surest first.
var Framework = &link.Framework{
	Callbacks: []link.Rule{
		{Define: "*", Name: registered},
		{Define: "*", Name: overriding},
		{Define: "*", If: isImplicit, Name: link.Text("called by the language or its standard library")},
		{Define: "*", If: isConstructor, Name: injected},
		{Define: "*", Name: handedOver},
		{Define: "*", If: isOverridable, Name: implementing},
		{Define: "*", If: isOverridable, Name: conforming},
		{Define: "*", If: isOverridable, Name: sharedWithPeers},
		{Define: "*", If: isOverridable, Name: configured},
		{Define: "*", If: isMethod, Name: spelt},
		{Define: "*", If: isMethod, Name: computed},
	},
}

func isMethod(m link.Match) bool {
	return m.Class().Ok() && !m.Def.Is(facts.Constructor|facts.Abstract)
}

func isOverridable(m link.Match) bool {
	return isMethod(m) && !m.Def.Is(facts.Private|facts.Static)
}

func isConstructor(m link.Match) bool { return m.Def.Is(facts.Constructor) && m.Class().Ok() }

func isImplicit(m link.Match) bool {
	hook := m.Def.Language().Checks.CalledImplicitly
	return hook != nil && !m.Def.Is(facts.Constructor|facts.Abstract) && hook(m.Def)
}

// wrappers lists the decorators that change how a function runs or is checked, and hand it to nobody.
const wrappers link.Words = "Override override Deprecated deprecated Obsolete Suppress* SafeVarargs FunctionalInterface Nullable NonNull NotNull Nonnull " +
	"VisibleForTesting Throws SneakyThrows Synchronized Jvm* OptIn Experimental* Composable Stable ReadOnlyComposable Requires* Pure MethodImpl " +
	"Transactional Async Cacheable CacheEvict CachePut Retryable Timed PreAuthorize Secured Query Modifying Api* Operation Generated " +
	"allow warn deny expect cfg cfg_attr doc inline cold must_use track_caller instrument async_trait async_recursion " +
	"property setter getter deleter *method final overload wraps *cache cached* memoize* *contextmanager atomic retry *_required require_* " +
	"csrf_* method_decorator *_to_async *_to_sync no_grad jit njit dataclass total_ordering Data Getter Setter Slf4j Builder *Constructor ToString " +
	"EqualsAndHashCode Target Retention Documented Inherited Repeatable AttributeUsage ReturnTypeWillChange"

func registered(m link.Match) string {
	if name := registrar(m, m.Def); name != "" && !m.Def.Is(facts.Abstract) && !m.Def.Parent().Is(facts.Interface) {
		return "registered by @" + name
	}
	return ""
}

// registrar returns the name of the first decorator of d that may hand it to a framework.
func registrar(m link.Match, d eval.Def) string {
	for _, id := range d.Unit.ExprList(d.Decl().Decorators) {
		head := d.Site(id).Head()
		if head.Name() == "" || wrappers.Fits(head.Name()) {
			continue
		}
		if own := m.Named(head); !own.Ok() || registers(m, own) {
			return head.Name()
		}
	}
	return ""
}

// registers reports whether a decorator of the repository's own keeps its function for later. One that makes a wrapper calls it:
//
//	def command(f): COMMANDS.append(f); return f
//	def logged(f): return lambda *args: f(*args)
func registers(m link.Match, decorator eval.Def) bool {
	if decorator.Kind() == facts.Type { // an annotation means what its own annotations do
		return slices.ContainsFunc(decorator.Unit.ExprList(decorator.Decl().Decorators), func(id facts.ExprID) bool {
			return !wrappers.Fits(decorator.Site(id).Head().Name())
		})
	}
	u := decorator.Unit.Source.Whole()
	for id := 0; u != nil && id < len(u.Exprs); id++ {
		at := eval.Site{Unit: u, ID: facts.ExprID(id)}
		if !at.Expr().IsCall() || !at.In().Within(decorator) {
			continue
		}
		if callee := m.Named(at.Head()); callee.Ok() && callee.Kind() == facts.Param || link.Words("wraps apply").Has(at.Name()) {
			return false
		}
	}
	return true
}

// overriding reads a method that says that it overrides another, or calls that other one, where no class of the repository has it.
func overriding(m link.Match) string {
	if !m.Def.Is(facts.Override) && !callsSuper(m.Def) {
		return ""
	}
	if block := m.Def.Parent(); block.Decl().Receiver != 0 { // impl Guard for Admin
		for _, id := range block.Unit.ExprList(block.Decl().Supers) {
			if trait := block.Site(id).Head(); !m.Named(trait).Ok() {
				return "implements " + trait.Name()
			}
		}
		return ""
	}
	if !isMethod(m) {
		return ""
	}
	// If the topmost declaration overrides nothing, the method is the repository's own, and as unused as that one.
	for _, ancestor := range m.Lineage(m.Class()) {
		if ancestor.Kind != eval.KindInstance || ancestor.Def.IsStub() {
			continue
		}
		isFirst := func(d eval.Def) bool { return !d.Is(facts.Override) && d.Unit.Compiled() }
		if !ancestor.Def.Same(m.Class()) && slices.ContainsFunc(ancestor.Def.Children(m.Word), isFirst) {
			return ""
		}
	}
	if bases := m.LibraryBases(m.Class()); len(bases) > 0 {
		return "overrides a method of " + strings.Join(bases, " or ")
	}
	if len(m.Class().Unit.ExprList(m.Class().Decl().Supers)) > 0 && !m.Def.Is(facts.Override) {
		return ""
	}
	return "overrides a method of a library" // a mixin, a part of a class, or toString
}

func callsSuper(d eval.Def) bool {
	return slices.ContainsFunc(spelling(d.Unit, d.Name()), func(at eval.Site) bool {
		return at.Expr().Op == facts.OpMember && at.X().Expr().Op == facts.OpSuper && at.In().Within(d)
	})
}

type spellingKey struct{ unit *eval.Unit }

// spelling returns the expressions of a unit that have a name, or that text.
func spelling(u *eval.Unit, name string) []eval.Site {
	return eval.Memo(eval.Def{Unit: u}.World(), spellingKey{u}, func() map[string][]eval.Site {
		all := map[string][]eval.Site{}
		for id := range facts.ExprID(len(u.Exprs)) {
			if at := (eval.Site{Unit: u, ID: id}); at.Expr().Name != 0 {
				all[at.Name()] = append(all[at.Name()], at)
			}
		}
		return all
	})[name]
}

// implementing reads a method that a library's supertype is named after: Handle for IRequestHandler, canActivate for CanActivate.
func implementing(m link.Match) string {
	const shortest = 4
	stem := strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(m.Word, "ng"), "Async"))
	stem = strings.TrimSuffix(strings.ReplaceAll(stem, "_", ""), "e")
	for _, base := range m.LibraryBases(m.Class()) {
		isNamedAfter := len(stem) >= shortest && strings.Contains(strings.ToLower(base), stem)
		if isNamedAfter || isOnlyMethod(m) && m.Class().Is(facts.OnlyImplements) {
			return "implements " + base
		}
	}
	return ""
}

func isOnlyMethod(m link.Match) bool {
	return !slices.ContainsFunc(m.AllMembers(m.Class()), func(d eval.Def) bool {
		return d.Kind() == facts.Function && !d.Is(facts.Private|facts.Constructor) && !d.Same(m.Def)
	})
}

// conforming reads a method of a type that fits a library's interface without saying so. Either its own file asserts that,
// or the method takes or returns a library's type and a value of its own type is made:
//
//	var _ slog.Handler = (*tee)(nil)
//	func (r *pages) Render(w io.Writer, name string, data any, c echo.Context) error
func conforming(m link.Match) string {
	class := m.Class()
	if !m.Def.Language().Checks.Structural || !m.Def.Is(facts.Exported) {
		return ""
	}
	for _, at := range spelling(m.Def.Unit, class.Name()) {
		in := at.In()
		if asserted := in.Site(in.Decl().Type); in.Kind() != facts.Function && in.Kind() != facts.Param && isLibrarys(m, asserted) {
			return "may implement " + asserted.Head().Name()
		}
	}
	takesLibrarys := slices.ContainsFunc(m.Def.Params(), func(p eval.Def) bool { return isLibrarys(m, p.Site(p.Decl().Type)) })
	if !takesLibrarys || len(m.FewFiles(class.Name())) == 0 {
		return ""
	}
	for _, at := range m.References(class) {
		if taker := libraryTaking(m, at); taker != "" {
			return "its type is passed to " + taker
		}
	}
	return ""
}

// libraryTaking returns the library's function or field that is given a composite literal, as in web.Serve(pages{}).
// It goes by places, since the facts do not say what such a literal is a part of.
func libraryTaking(m link.Match, literal eval.Site) string {
	u, pos := literal.Unit, literal.Expr().Pos
	for id := 0; literal.Expr().Role == facts.Construct && id < len(u.Exprs); id++ {
		at := eval.Site{Unit: u, ID: facts.ExprID(id)}
		x := at.Expr()
		isArgument := x.IsCall() && x.Pos < pos && pos < x.End && x.In == literal.Expr().In
		isAssigned := x.Role == facts.Write && x.Pos < pos && u.Line(x.Pos) == u.Line(pos)
		if (isArgument || isAssigned) && isLibrarys(m, at) {
			return at.Name()
		}
	}
	return ""
}

// configured reads a method of a class that a string names and no code makes, as a setting names a backend.
func configured(m link.Match) string {
	named := m.NamedBy(m.Class())
	if len(named) == 0 || strings.HasPrefix(m.Word, "_") || !strings.Contains(named[0].Text, ".") {
		return ""
	}
	return "may be called by the framework, as " + named[0].Site.Unit.Source.Path + " names its class"
}

func isLibrarys(m link.Match, at eval.Site) bool {
	return at.Head().Expr().Op == facts.OpMember && m.Resolve(at.Head()).Status == eval.Foreign
}

// sharedWithPeers reads a method that another class with the same library's supertype has too, while no code names either.
// That finds the lifecycle of a framework that nobody described.
func sharedWithPeers(m link.Match) string {
	bases := m.LibraryBases(m.Class())
	if len(bases) == 0 || slices.ContainsFunc(bases, modelBases.Has) || m.Def.Language().Rules.Embedding || m.Def.Is(facts.Getter|facts.Setter) {
		return ""
	}
	shared := ""
	for _, f := range m.FewFiles(m.Word) {
		u := f.Whole()
		if u == nil || slices.ContainsFunc(spelling(u, m.Word), func(at eval.Site) bool { return at.Expr().Role != 0 }) {
			return ""
		}
		for _, id := range u.Named(m.Word) {
			peer := m.Owner(eval.Def{Unit: u, ID: id})
			if !peer.Ok() || m.IsSubtype(peer, m.Class()) || m.IsSubtype(m.Class(), peer) {
				continue
			}
			for _, base := range m.LibraryBases(peer) {
				if slices.Contains(bases, base) && !plainBases.Has(base) {
					shared = base
				}
			}
		}
	}
	if shared == "" {
		return ""
	}
	return "may be called by " + shared + ", whose other subtypes have it too"
}

const (
	// plainBases lists the supertypes that call nothing.
	plainBases link.Words = "object ABC Generic Protocol Enum Exception Error Serializable"
	// modelBases lists those of models, which share many names for the sake of templates.
	modelBases link.Words = "Model Base Authenticatable"
)

// spelt reads a method that a string or a symbol of its own class names, in a language that can call it by that.
func spelt(m link.Match) string {
	u, class := m.Def.Unit, m.Class()
	if !m.Def.Language().Rules.Dynamic || class.Name() == "" {
		return ""
	}
	for _, at := range spelling(u, m.Word) {
		if !at.Expr().IsText() || !at.In().Within(class) || at.In().Within(m.Def) {
			continue
		}
		if call, passed := m.PassedTo(at); !passed || !link.Words("private protected public private_class_method module_function").Has(call.Word) {
			return fmt.Sprintf("named by a string on line %d", u.Line(at.Expr().Pos))
		}
	}
	return ""
}

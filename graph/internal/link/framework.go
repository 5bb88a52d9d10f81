package link

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// Framework says where a framework's names are declared and used.
type Framework struct {
	// Languages lists the names of the languages that it is used from. With none, it is any.
	Languages []string
	// When lists parts of its package's name, one of which a file's imports or a manifest above the file must hold.
	// It is empty only if the rows carry evidence enough, or need no package, as main does not.
	When Words
	// Declares and Uses are its rows. Of the rows that fit one place, the first in each namespace counts.
	Declares, Uses []Rule
	// Mounts are the places that bear on the names which other files declare, as app.use("/api", router) does.
	// A change to a file that has one is checked against every link of the row's namespace. They need no Name.
	Mounts []Rule
	// Callbacks are the functions that it calls with no name to bind, such as those of a lifecycle. Define holds patterns
	// for a function's name, and Name says in words how it is reached. See [Index.Callback].
	Callbacks []Rule
	// Naming says what a file must hold to have one of its uses in [Definition]. The stricter, the fewer files are parsed.
	Naming Naming
	// Spellings returns the other words by which a use in [Definition] may name d, as recentFirst for scopeRecentFirst.
	Spellings func(d eval.Def) []string
}

// Naming is a way in which a use in [Definition] shows in the text of its file.
type Naming uint8

// The ways of naming, loosest first.
const (
	// ByClass asks only for the definition's name or its class's, since CartView.as_view() names get and post.
	ByClass Naming = iota
	// ByName asks for its name or one of [Framework.Spellings].
	ByName
	// ByString asks for a string that ends in its name, as "shop.Cart.total" does.
	ByString
)

// BetweenServices returns some frameworks with only the rows whose names another repository may use.
// Two applications that each have a table or a setting of one name do not share it.
func BetweenServices(frameworks []*Framework) (narrowed []*Framework) {
	keep := func(rules []Rule) []Rule {
		return slices.DeleteFunc(slices.Clone(rules), func(r Rule) bool { return !r.As.BetweenServices })
	}
	for _, f := range frameworks {
		narrowed = append(narrowed, &Framework{Languages: f.Languages, When: f.When, Declares: keep(f.Declares), Uses: keep(f.Uses), Mounts: keep(f.Mounts)})
	}
	return narrowed
}

// Rule is one row: a place, the conditions on it, and the name that is read there.
type Rule struct {
	// One of the next eight gives the place. A place goes by its last name, as "get", by its end, as "*_path",
	// or by its [eval.Eval.Origin], as "django.urls.path". "*" is any.

	Call Words
	// Read is a name or a member that is read and not called, as in settings.TITLE.
	Read Words
	// Decorator is a decorator, an annotation or an attribute of a definition.
	Decorator Words
	// Field is a key that is given a value, in a literal or by assignment.
	Field Words
	// Define is a definition with one of these names.
	Define Words
	// String is any string or symbol, with or without holes. [Itself] reads it.
	String bool
	// Top is the file as a whole.
	Top bool
	// Text is any file that File matches, be it code or not, as mere text. Finds reads [Match.Content].
	Text bool

	// On is the kind of definition that Define and Decorator look at: a facts.Type, a facts.Field or a facts.Param.
	// By default that is a function or a top-level variable.
	On facts.Kind
	// Extends lists patterns, one of which must fit a supertype that the class around the place names.
	Extends Words
	// File must match the file's path, with a slash before it. Its groups are in [Match.File].
	File *regexp.Regexp
	// Holds lists words, one of which the file must have. It spares parsing for a row that names no place, such as Top.
	Holds Words
	// If is any further condition.
	If func(Match) bool

	As   *Namespace
	Name Reader
	// Runs finds what a call or a field registers. A bare name is weak evidence, so such a row fits only
	// if Runs finds something. A decorated or defined function runs itself.
	// For a use in [Definition], Runs finds what is named, and the use dangles if that is nothing.
	Runs func(Match) []eval.Def
	// Finds takes the place of Name and Runs, where one place has several names or they lie inside a text.
	Finds func(Match) []Found
	// Unsure reports whether a use may work though nothing serves it, which makes its loss a warning.
	Unsure func(Match) bool
	// Optional marks a use that cannot break, such as a read with a default.
	Optional bool
	// Inert marks a use that runs nothing, as a redirect does not. See [Use.IsInert].
	Inert bool
	// OnlyFields marks a use in [Definition] that names fields alone, so that a search for other definitions passes it over.
	OnlyFields bool
	// Fallback marks a declaration that only stands in for one which is not found: it is dropped
	// if a use in [Definition] names its definition.
	Fallback bool
}

// Found is a name at a place, as [Rule.Finds] gives it. Only Text must be set.
type Found struct {
	Text string
	// Site is the expression that has the name, and Pos its offset in the file. Both default to the row's place.
	Site eval.Site
	Pos  uint32
	// Runs, Unsure and Optional are like those of a [Rule].
	Runs             []eval.Def
	Unsure, Optional bool
	// Marks says that Runs are the link's by their place in its file, though no code hands them over.
	Marks bool
}

// Words is a list with spaces between its items. Case does not matter.
type Words string

// Has reports whether a name is in the list.
func (w Words) Has(name string) bool {
	for word := range strings.FieldsSeq(string(w)) {
		if strings.EqualFold(word, name) {
			return true
		}
	}
	return false
}

// Match is a place that a row is tried on.
type Match struct {
	*eval.Eval
	index *Index
	// Site is the call, the read, the decorator, the string or the field's pair. Its ID is 0 for the other places.
	Site eval.Site
	// Def is what is decorated or defined, or else the definition around Site.
	Def eval.Def
	// Word is the name of the call, the decorator, the field or the definition.
	Word string
	// File holds what [Rule.File] matched, and then its groups.
	File []string
}

// At returns the match for another call or decorator, so that readers can be used on it.
func (m Match) At(site eval.Site) Match {
	m.Site, m.Word = site, site.Head().Name()
	return m
}

// InTemplate reports whether the place is a bare name in a file that holds its code among markup, as {% url "cart" %} is.
func InTemplate(m Match) bool { return m.Def.Unit.Source.Hosted() && m.Receiver().ID == 0 }

// Content returns the text of the file, which the caller must not change.
func (m Match) Content() []byte { return m.Def.Unit.Source.Text() }

// Args returns the arguments of the call or the decorator.
func (m Match) Args() []eval.Site {
	if !m.Site.Expr().IsCall() {
		return nil
	}
	return m.Site.List()
}

// Receiver returns what the call or the decorator is a member of. Its ID is 0 if it is a bare name.
func (m Match) Receiver() eval.Site {
	if head := m.Site.Head(); head.Expr().Op == facts.OpMember {
		return head.X()
	}
	return eval.Site{Unit: m.Site.Unit}
}

// Class returns the type that Def is or is a member of, if there is one.
func (m Match) Class() eval.Def {
	if m.Def.Kind() == facts.Type {
		return m.Def
	}
	return m.Owner(m.Def)
}

// Decorator returns the match for the first decorator of d that has one of some names.
func (m Match) Decorator(d eval.Def, names Words) (Match, bool) {
	if !d.Ok() {
		return m, false
	}
	for _, id := range d.Unit.ExprList(d.Decl().Decorators) {
		if found := m.At(d.Site(id)); names.Has(found.Word) {
			return found, true
		}
	}
	return m, false
}

func (m Match) extends(patterns Words) bool {
	class := m.Class()
	if !class.Ok() {
		return false
	}
	return slices.ContainsFunc(class.Unit.ExprList(class.Decl().Supers), func(id facts.ExprID) bool {
		return fitsAny(strings.Fields(string(patterns)), class.Site(id).Head().Name())
	})
}

func fitsAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return fitsPattern(pattern, name) })
}

func fitsPattern(pattern, name string) bool {
	// Most names differ from a pattern in their first letter, and path.Match would still read all of it.
	if first := pattern[:min(len(pattern), 1)]; !strings.ContainsAny(first, `*?[\`) && !strings.HasPrefix(name, first) {
		return false
	}
	matches, _ := path.Match(pattern, name) // a malformed pattern fits nothing
	return matches
}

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
}

// Rule is one row: a place, the conditions on it, and the name that is read there.
type Rule struct {
	// One of the next five gives the place. A call or a decorator goes by its last name, as "get",
	// or by its [eval.Eval.Origin], as "django.urls.path".

	Call Words
	// Decorator is a decorator, an annotation or an attribute of a function.
	Decorator Words
	// Field is a key that is given a value, in a literal or by assignment.
	Field Words
	// Define is a function or a top-level variable with one of these names. "*" is any.
	Define Words
	// Top is the file as a whole.
	Top bool

	// Extends lists patterns, one of which must fit a supertype that the class around the place names.
	Extends Words
	// File must match the file's path, with a slash before it. Its groups are in [Match.File].
	File *regexp.Regexp
	// If is any further condition.
	If func(Match) bool

	As   *Namespace
	Name Reader
	// Runs finds what a call or a field registers. A bare name is weak evidence, so such a row fits only
	// if Runs finds something.
	// The other places run the definition itself.
	Runs func(Match) []eval.Def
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
	// Site is the call, the decorator or the field's pair. It is empty for Define and Top.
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
	return m.Def.Site(0)
}

// Class returns the type that Def is a member of, if there is one.
func (m Match) Class() eval.Def { return m.Owner(m.Def) }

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
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		fits, _ := path.Match(pattern, name) // a malformed pattern fits nothing
		return fits
	})
}

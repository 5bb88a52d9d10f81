package ruby

import (
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/source"
)

// otherOpenings returns the other declarations of a class, in those of some files for which wanted is true.
// What a test adds to a class is seen by tests alone.
func otherOpenings(e *eval.Eval, from *eval.File, t eval.Def, key string, wanted func(*eval.File) bool) (others []eval.Def) {
	for _, f := range e.Skimmed(t.Language(), key+t.Name()) {
		if (!f.IsTest() || f == from || from.IsTest() && !t.Unit.Source.IsTest()) && wanted(f) {
			others = append(others, eval.Keep(declarations(f, fullName(t)), func(d eval.Def) bool { return d.Kind() == facts.Type && !d.Same(t) })...)
		}
	}
	return others
}

// reopened returns the members that a class gets from its other openings.
func reopened(e *eval.Eval, from *eval.Unit, t eval.Def, name string) (members []eval.Def) {
	switch {
	case len(t.Children(name)) > 0 && isConstant(name):
		return nil
	case isConstant(name):
		return constant(e.World, t.Language(), join(fullName(t), name))
	}
	words := []source.Word{source.NewWord(name)}
	for _, other := range otherOpenings(e, from.Source, t, constantKey, func(f *eval.File) bool { return len(f.MayHold(words)) > 0 }) {
		if name == "" {
			members = slices.AppendSeq(members, other.AllChildren())
		} else {
			members = append(members, other.Children(name)...)
		}
	}
	return members
}

func mixers(e *eval.Eval, t eval.Def) []eval.Def {
	return otherOpenings(e, t.Unit.Source, t, mixerKey, func(*eval.File) bool { return true })
}

func reopenedSupers(e *eval.Eval, t eval.Def) (supers []*eval.Value) {
	for _, other := range mixers(e, t) {
		for _, id := range other.Unit.ExprList(other.Decl().Supers) {
			supers = append(supers, e.Type(other.Site(id)))
		}
	}
	return supers
}

// undeclared settles what the declarations of a class and its ancestors leave open.
func undeclared(e *eval.Eval, at eval.Site, receiver *eval.Value, name string, found eval.Binding) eval.Binding {
	v := e.Static(receiver)
	if v.Kind == eval.KindUnion && found.Status != eval.Found {
		for _, option := range v.Args {
			found = found.Merge(undeclared(e, at, option, name, found))
		}
		return found
	}
	if found.Status == eval.Found || !v.Def.Ok() || v.Def.Kind() != facts.Type {
		return found
	}
	if isConstant(name) {
		if makesConstants(e, at) {
			found.Status = max(found.Status, eval.Foreign)
		}
		return found
	}
	if v.Kind == eval.KindType {
		found = found.Merge(extended(e, at, v, name))
	}
	if op := at.X().Expr().Op; found.Status != eval.Found && (op == facts.OpSelf || op == facts.OpSpecial && at.X().Name() == selfOp) {
		if found = found.Merge(topLevelMethod(e, at, name)); found.Status != eval.Found {
			found = found.Merge(mixedIn(e, at, v.Def, name))
		}
	}
	switch {
	case found.Status == eval.Found:
		return found
	case lower.OneOf(name, universal):
		return eval.Binding{Status: eval.Foreign, Value: eval.Unknown}
	case receiver.Likely, v.Def.Is(facts.Abstract) && (v.Kind == eval.KindInstance || at.X().Name() == namedOp), name[0] == '@', slices.ContainsFunc(mixers(e, v.Def), isOpen):
		return eval.Unsure() // the methods of a module run in whatever includes it
	}
	return found
}

// maxHolders bounds the files that are read in search of a method that is mixed in.
const maxHolders = 200

// mixedIn guesses at a method that code calls on itself, and that something unseen mixes in: a test framework
// does so with a test's helpers, and a class with the modules that it takes in side by side. There must be just one.
func mixedIn(e *eval.Eval, at eval.Site, self eval.Def, name string) eval.Binding {
	from, inModule := at.Unit.Source, self.Ok() && self.Is(facts.Abstract)
	if !from.IsTest() && !inModule || lower.OneOf(name, universal) {
		return eval.Binding{}
	}
	words := []source.Word{source.NewWord(name)}
	holders := slices.DeleteFunc(slices.Clone(e.All(at.Language())), func(f *eval.File) bool {
		return f.IsTest() && !from.IsTest() || !inModule && f != from && (!f.IsTest() || isSuite(f.Path)) || len(f.MayHold(words)) == 0
	})
	var found []eval.Def
	for _, f := range holders[:min(len(holders), maxHolders)] {
		found = append(found, eval.Keep(f.Declared(name), func(m eval.Def) bool {
			owner := m.Parent()
			return m.Kind() == facts.Function && !m.Is(facts.Setter) && owner.Kind() == facts.Type &&
				(f.IsTest() && f != from || f == from && owner.Is(facts.Abstract) || inModule && e.IsSubtype(owner, self))
		})...)
	}
	if len(found) != 1 {
		return eval.Binding{}
	}
	return e.Bind(found, 0).Guess()
}

// isSuite tells a file of tests from one of their helpers.
func isSuite(file string) bool {
	name := path.Base(file)
	suffixed := strings.HasSuffix(name, "_spec.rb") || strings.HasSuffix(name, "_test.rb")
	prefixed := strings.HasPrefix(name, "test_") || strings.HasPrefix(name, "spec_")
	return (suffixed || prefixed) && !strings.Contains(name, "helper") // not test_helper.rb
}

func isOpen(t eval.Def) bool { return t.Is(facts.Open) }

// extended looks for a method of a class itself in the modules that it, or an ancestor, is extended by.
func extended(e *eval.Eval, at eval.Site, class *eval.Value, name string) (b eval.Binding) {
	for _, ancestor := range e.Lineage(class.Def) {
		if ancestor.Kind != eval.KindInstance {
			continue
		}
		var modules []*eval.Value
		for _, opening := range append(mixers(e, ancestor.Def), ancestor.Def) {
			for _, id := range slices.Backward(opening.Unit.ExprList(opening.Decl().Decorators)) {
				modules = append(modules, e.Type(opening.Site(id)))
			}
		}
		// By custom, whatever includes a module is extended by this part of it.
		for _, d := range e.OwnMembers(at.Unit, ancestor.Def, "ClassMethods") {
			modules = append(modules, eval.Instance(d))
		}
		for _, module := range modules {
			found := e.Member(at.In().Site(0), module, name, facts.Methods)
			if found.Status == eval.Found {
				return found
			}
			if module.Kind != eval.KindInstance || isOpen(module.Def) {
				b = b.Merge(found)
			}
		}
	}
	return b
}

// universal lists what every object or class answers to, as far as a repository is likely to override it.
const universal = " to_s inspect hash eql? equal? dup clone freeze frozen? class name send public_send respond_to? respond_to_missing? is_a? kind_of?" +
	" instance_of? nil? tap then itself method methods object_id display extend include prepend included extended inherited prepended new allocate" +
	" initialize initialize_copy initialize_dup method_missing const_missing method_added puts print p pp warn raise fail format sprintf open load" +
	" require system exec exit abort sleep loop lambda proc rand select test catch throw binding caller block_given? to_enum enum_for "

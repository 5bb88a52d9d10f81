package callback

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
)

// injected reads the constructor of a class that a container makes.
func injected(m link.Match) string {
	class := m.Class()
	if name := registrar(m, class); name != "" {
		return "constructed by the framework, for @" + name
	}
	if m.Def.Is(facts.Private) && len(m.Def.Params()) == 0 && len(class.Children(m.Word)) > 1 {
		return "constructed by reflection" // as Entity Framework does, beside the constructor that code uses
	}
	if len(eval.Keep(class.Children(m.Word), func(d eval.Def) bool { return d.Is(facts.Constructor) && !d.Is(facts.Overload) })) > 1 {
		return "" // an overload that nobody chooses
	}
	if class.Name() == "" {
		return "constructed where its class is written" // new (class {…})()
	}
	if file := handsOver(m, class); file != "" {
		return "may be injected, as " + path.Base(file) + " names its class"
	}
	for _, method := range m.AllMembers(class) {
		other := m
		if other.Def = method; method.Kind() == facts.Function && isMethod(other) && !isImplicit(other) && m.IsEntered(method) {
			return "constructed by the framework that calls " + method.Name()
		}
	}
	return ""
}

// handsOver returns a file that names a class as a value, as a type or by a string, and not just to reach a member of it.
func handsOver(m link.Match, class eval.Def) string {
	if len(m.FewFiles(class.Name())) == 0 {
		return ""
	}
	for _, at := range m.References(class) {
		parent := m.Parent(at)
		isValue := at.Expr().Role == facts.Read && (parent.Expr().Op != facts.OpMember || parent.Name() == "class")
		if (isValue || at.Expr().Role == facts.Annotation) && !at.In().Within(class) {
			return at.Unit.Source.Path
		}
	}
	if named := m.NamedBy(class); len(named) > 0 {
		return named[0].Site.Unit.Source.Path
	}
	return ""
}

// maxSteps bounds the variables, literals and functions that a value is followed through.
const maxSteps = 8

// handedOver reads a function in an object literal, or one written as an argument, that goes to code which picks it at run time:
//
//	new Picker({ onReady() {…} })
//	const actions = { save() {…} }; actions[key]()
func handedOver(m link.Match) string {
	f := follower{Match: m, seen: map[eval.Key]bool{}}
	if literal := m.Def.Parent(); literal.Kind() == facts.Type && literal.Name() == "" {
		// A Vue component's methods are for its own template and code, where a use would have been found.
		option := m.Parent(m.Expression(literal)).Name()
		isByName := link.Words("methods computed").Has(option) && !strings.HasPrefix(m.Word, "[")
		if isByName && m.Def.Unit.Source.Hosted() {
			return ""
		}
		return f.made(literal, maxSteps)
	}
	if call, passed := m.PassedTo(m.Expression(m.Def)); passed && m.Expression(m.Def).ID != 0 {
		return "passed to " + call.Word
	}
	return ""
}

// follower follows a value until it leaves the code that uses its members by name.
type follower struct {
	link.Match
	seen map[eval.Key]bool
}

// made follows an object literal or a lambda from where it is written.
func (f follower) made(d eval.Def, steps int) string {
	if how := f.value(f.Expression(d), steps); how != "" {
		return how
	}
	if holder := d.Parent(); holder.ID != 0 && holder.Kind() != facts.Function && holder.Kind() != facts.Type {
		return f.held(holder, steps-1)
	}
	return ""
}

func (f follower) value(at eval.Site, steps int) string {
	if at.ID == 0 || steps <= 0 {
		return ""
	}
	if call, passed := f.PassedTo(at); passed {
		return strings.TrimSuffix("in an object passed to "+call.Word, " to ") // a callee may have no name
	}
	for range maxSteps {
		parent := f.Parent(at)
		switch op := parent.Expr().Op; {
		case f.Holder(at).Ok():
			return f.held(f.Holder(at), steps-1)
		case op == facts.OpMember && parent.Name() == "_index": // what the extractor makes of actions[key]
			return "in the lookup table " + at.Name()
		case parent.Expr().IsCall() && parent.X() == at: // what a function returns goes where its call does
			return f.value(parent, steps-1)
		case op == facts.OpPair && len(parent.List()) > 0 && parent.List()[0].Expr().Op == facts.OpMember:
			return "in an object assigned to " + parent.Name()
		case parent.ID == 0 && at.Expr().Role == facts.Read: // an attribute of a tag, or a spread
			return fmt.Sprintf("in an object handed on at %s:%d", path.Base(at.Unit.Source.Path), at.Unit.Line(at.Expr().Pos))
		case parent.ID == 0 && at.Expr().Op == facts.OpDecl && at.In().Kind() == facts.Function: // <Menu options={{onHide() {…}}} />
			return "in an object that its function hands on"
		case parent.ID == 0, op == facts.OpMember:
			return ""
		}
		at = parent
	}
	return ""
}

// held follows what a variable holds or a function returns.
func (f follower) held(d eval.Def, steps int) string {
	if d.ID == 0 || steps <= 0 || f.seen[d.Key()] {
		return ""
	}
	f.seen[d.Key()] = true
	if d.Parent().ID == 0 && d.Kind() != facts.Function && link.Words("default module.exports").Has(d.Name()) && isForAFramework(d) {
		return "an option of the default export"
	}
	if d.Decl().Type != 0 && d.Kind() != facts.Function && f.Resolve(d.Site(d.Decl().Type).Head()).Status == eval.Foreign {
		return "a member of the " + d.Site(d.Decl().Type).Head().Name() + " " + d.Name()
	}
	if d.Name() == "" {
		return f.made(d, steps)
	}
	if outer := d.Parent(); outer.Kind() == facts.Type && outer.Name() == "" {
		if how := f.made(outer, steps); how != "" {
			return how
		}
	}
	for _, at := range f.references(d) {
		if how := f.value(at, steps); how != "" {
			return how
		}
	}
	return ""
}

// isForAFramework tells a component's options or a tool's settings from a module whose importers call its members by name.
func isForAFramework(d eval.Def) bool {
	return d.Unit.Source.Hosted() || strings.Contains(path.Base(d.Unit.Source.Path), ".config.")
}

func (f follower) references(d eval.Def) []eval.Site {
	if d.Is(facts.Exported) && d.Name() != "default" && len(f.FewFiles(d.Name())) == 0 {
		return nil
	}
	return slices.DeleteFunc(f.References(d), func(at eval.Site) bool { return at.Expr().Role == facts.Import })
}

package link

import (
	"cmp"
	"path"
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/source"
)

// outline tells what each expression of a unit is a part of, which the facts say only from the top down.
type outline struct {
	parents []facts.ExprID
	// holders has the variable that an expression initialises or the function that returns it, and values the reverse.
	holders map[facts.ExprID]facts.DeclID
	values  map[facts.DeclID]facts.ExprID
	// lambdas has the expression for each function that is written as one.
	lambdas map[facts.DeclID]facts.ExprID
}

type outlineKey struct{ unit *eval.Unit }

func (m Match) outline(u *eval.Unit) *outline {
	return eval.Memo(m.World, outlineKey{u}, func() *outline {
		o := &outline{make([]facts.ExprID, len(u.Exprs)), map[facts.ExprID]facts.DeclID{}, map[facts.DeclID]facts.ExprID{}, map[facts.DeclID]facts.ExprID{}}
		for id := range facts.ExprID(len(u.Exprs)) {
			o.addParts(u, id)
		}
		for _, l := range u.Literals {
			o.parents[l.As] = l.Of
		}
		o.parents[0] = 0
		o.addHolders(u)
		return o
	})
}

func (o *outline) addParts(u *eval.Unit, id facts.ExprID) {
	switch x := &u.Exprs[id]; x.Op {
	case facts.OpCall, facts.OpNew, facts.OpApply, facts.OpItems, facts.OpTemplate, facts.OpUnion, facts.OpTuple, facts.OpBuiltin:
		o.parents[x.X] = id
		for _, part := range u.ExprList(x.List) {
			// An expression may also be a part of what is inferred from it. What is written around it comes first.
			if inferred := x.Op == facts.OpUnion || x.Op == facts.OpBuiltin; !inferred || o.parents[part] == 0 {
				o.parents[part] = id
			}
		}
	case facts.OpMember:
		if x.Role != 0 || o.parents[x.X] == 0 {
			o.parents[x.X] = id
		}
	case facts.OpNamed, facts.OpPair, facts.OpSpread, facts.OpUnwrap:
		o.parents[x.X] = id
	case facts.OpDecl:
		if d := facts.DeclID(x.N()); o.parents[o.lambdas[d]] == 0 || o.lambdas[d] == 0 {
			o.lambdas[d] = id
		}
	}
}

func (o *outline) addHolders(u *eval.Unit) {
	var loose []facts.ExprID
	for id := range facts.ExprID(len(u.Exprs)) {
		if u.Exprs[id].IsCall() && o.parents[id] == 0 {
			loose = append(loose, id)
		}
	}
	slices.SortFunc(loose, func(a, b facts.ExprID) int { return cmp.Compare(u.Exprs[a].Pos, u.Exprs[b].Pos) })
	for id := range facts.DeclID(len(u.Decls)) {
		d := &u.Decls[id]
		value := d.Value
		// A variable with a type keeps no call as its value, as in `const api: Router = Router()`.
		if value == 0 && d.Type != 0 && isVariable(d.Kind) {
			i, _ := slices.BinarySearchFunc(loose, d.Pos, func(call facts.ExprID, pos uint32) int { return cmp.Compare(u.Exprs[call].Pos, pos) })
			if i < len(loose) && u.Exprs[loose[i]].Pos < d.End {
				value = loose[i]
			}
		}
		if value != 0 && d.Kind != facts.Alias {
			o.values[id] = value
			if _, held := o.holders[value]; !held {
				o.holders[value] = id
			}
		}
	}
}

func isVariable(kind facts.Kind) bool {
	return kind == facts.Constant || kind == facts.Variable || kind == facts.Local || kind == facts.Field
}

// Parent returns the expression that one is a part of. Its ID is 0 if there is none.
func (m Match) Parent(at eval.Site) eval.Site {
	return eval.Site{Unit: at.Unit, ID: m.outline(at.Unit).parents[at.ID]}
}

// Holder returns the variable that an expression initialises or the function that returns it, if there is one.
func (m Match) Holder(at eval.Site) eval.Def {
	if id, held := m.outline(at.Unit).holders[at.ID]; held {
		return eval.Def{Unit: at.Unit, ID: id}
	}
	return eval.Def{}
}

// MadeWith returns what the variable that an expression names is initialised with. Its ID is 0 if that is not known.
func (m Match) MadeWith(at eval.Site) eval.Site {
	if d := m.Named(at); d.Ok() && isVariable(d.Kind()) {
		return d.Site(m.outline(d.Unit).values[d.ID])
	}
	return eval.Site{Unit: at.Unit}
}

// Named returns the declaration of the repository that a name or a member stands for, if there is one.
func (m Match) Named(at eval.Site) eval.Def {
	if op := at.Expr().Op; op != facts.OpName && op != facts.OpMember {
		return eval.Def{}
	}
	if targets := m.Resolve(at).Targets; len(targets) > 0 && !targets[0].IsStub() {
		return targets[0].Def
	}
	return eval.Def{}
}

// PassedTo returns the call that takes an expression as an argument, or inside a literal that is one.
func (m Match) PassedTo(at eval.Site) (Match, bool) {
	for range maxChain {
		parent := m.Parent(at)
		switch {
		case parent.ID == 0, parent.Expr().Op == facts.OpMember:
			return m, false
		case parent.Expr().IsCall():
			return m.At(parent), parent.X() != at
		}
		at = parent
	}
	return m, false
}

// Then returns the calls that are made on the call's result, in order: name and where in get("/").name("a").where(…).
func (m Match) Then() (calls []Match) {
	for range maxChain {
		member := m.Parent(m.Site)
		call := m.Parent(member)
		if member.Expr().Op != facts.OpMember || !call.Expr().IsCall() || call.X() != member {
			break
		}
		m = m.At(call)
		calls = append(calls, m)
	}
	return calls
}

// Enclosing returns the calls that take a lambda in which the place lies, innermost first.
func (m Match) Enclosing() (calls []Match) {
	for in := m.Site.In(); in.ID != 0; in = in.Parent() {
		if call, passed := m.PassedTo(in.Site(m.outline(in.Unit).lambdas[in.ID])); passed {
			calls = append(calls, call)
		}
	}
	return calls
}

// References returns the references to a definition outside tests.
func (m Match) References(d eval.Def) []eval.Site {
	return slices.DeleteFunc(m.index.searcher.Naming(d), func(at eval.Site) bool { return at.In().IsTest() })
}

type callsKey struct {
	language *eval.Language
	name     string
}

// CallsAnywhere returns every call with a name in the code of the place's language, tests aside.
func (m Match) CallsAnywhere(name string) (calls []Match) {
	language := m.Def.Language()
	sites := eval.Memo(m.World, callsKey{language, name}, func() (sites []eval.Site) {
		words := []source.Word{source.NewWord(name)}
		for _, f := range m.All(language) {
			if f.IsTest() || !f.MayHoldAny(words) || f.Whole() == nil {
				continue
			}
			u := f.Whole()
			for id := range facts.ExprID(len(u.Exprs)) {
				if at := (eval.Site{Unit: u, ID: id}); at.Expr().IsCall() && at.Name() == name {
					sites = append(sites, at)
				}
			}
		}
		return sites
	})
	for _, at := range sites {
		calls = append(calls, m.At(at))
	}
	return calls
}

// Method returns the methods of a class that have a name, be they its own or inherited.
func (m Match) Method(class eval.Def, name string) (methods []eval.Def) {
	if !class.Ok() || name == "" {
		return nil
	}
	for _, t := range m.Member(class.Site(0), eval.Instance(class), name, facts.Methods).Targets {
		if !t.IsStub() && t.Is(facts.Listed) {
			methods = append(methods, t.Def)
		}
	}
	return methods
}

// ClassIn returns the class of a file whose name fits, if the file and the class are there.
func ClassIn(f *eval.File, fits func(name string) bool) eval.Def {
	if f == nil || f.Whole() == nil {
		return eval.Def{}
	}
	u := f.Whole()
	for id := range facts.DeclID(len(u.Decls)) {
		if d := (eval.Def{Unit: u, ID: id}); d.Kind() == facts.Type && fits(d.Name()) {
			return d
		}
	}
	return eval.Def{}
}

type basesKey struct{}

// FilesNamed lists the source files with a base name, such as "CartController.php".
func (m Match) FilesNamed(base string) []*eval.File {
	return eval.Memo(m.World, basesKey{}, func() map[string][]*eval.File {
		all := map[string][]*eval.File{}
		for _, f := range m.Files() {
			all[path.Base(f.Path)] = append(all[path.Base(f.Path)], f)
		}
		return all
	})[base]
}

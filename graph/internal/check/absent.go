package check

import (
	"io/fs"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/change"
)

// absence is why nothing serves a reference. The zero value says that something may.
type absence struct {
	missing bool
	// sure is true if that was found with no guess.
	sure bool
	// root is what cannot be found: the name itself, or the import or the module that it comes from.
	root eval.Site
}

// absent tells whether nothing declares what a reference names, or the module that it comes from.
func absent(e *eval.Eval, at eval.Site) absence {
	const maxAliases = 8
	sure := true
	for range maxAliases {
		at = at.Head()
		b, op := e.Resolve(at), at.Expr().Op
		switch sure = sure && !b.Likely; {
		case b.Status == eval.Found:
			if len(b.Targets) != 1 || !standsIn(b.Targets[0].Def) {
				return absence{}
			}
			at = b.Targets[0].Site(b.Targets[0].Decl().Value)
		case len(b.Through) > 0 && b.Through[0].Kind() == facts.Alias && (op == facts.OpName || b.Status == eval.Missing):
			at = b.Through[0].Site(b.Through[0].Decl().Value)
		case b.Status == eval.Missing:
			return absence{op == facts.OpName || op == facts.OpMember || op == facts.OpModule, sure, at}
		case lacks(e, at):
			return absence{true, sure, at}
		case op == facts.OpMember && namesModule(at.X()):
			at = at.X()
		default:
			return absence{}
		}
	}
	return absence{}
}

// standsIn reports whether a field only hands on what has its own name, as the shorthand {sign} does.
func standsIn(d eval.Def) bool {
	value, renames := d.Renames()
	return renames && d.Kind() == facts.Field && !d.Is(facts.Assigned) && value.Expr().Op == facts.OpName && value.Name() == d.Name()
}

// lost is like [absent], in the head. A module that the repository never had is not lost: a dependency supplies it.
func (p *pass) lost(at eval.Site) (missing, sure bool) {
	a := absent(p.head, at)
	if a.missing && a.root.Expr().Op == facts.OpModule && !p.wasOurs(a.root) {
		return false, false
	}
	return a.missing, a.sure
}

// wasOurs reports whether an import of the head names a module that the base held, and that no new dependency replaces.
func (p *pass) wasOurs(module eval.Site) bool {
	spec := module.Name()
	if strings.HasPrefix(spec, ".") {
		return true
	}
	was, kept := p.Across(module, change.New)
	if f := p.Base.File(module.Unit.Source.Path); !kept && f != nil && f.Outline() != nil {
		was = eval.Site{Unit: f.Outline()}
	} else if !kept {
		was = module
	}
	return module.Language().Import(p.base, was, spec).Status == eval.Found && !p.nowRequired(spec)
}

// namesModule reports whether an expression is a module, a path into one, or a name that an import declares.
func namesModule(at eval.Site) bool {
	switch x := at.Expr(); x.Op {
	case facts.OpMember:
		return namesModule(at.X())
	case facts.OpName:
		return slices.ContainsFunc(at.Unit.DeclList(x.List), func(id facts.DeclID) bool { return at.Unit.Decls[id].Kind == facts.Alias })
	}
	return at.Expr().Op == facts.OpModule
}

// lacks reports whether a member is missing although its type has supertypes from outside, since all their members are known.
func lacks(e *eval.Eval, at eval.Site) bool {
	types := soughtIn(e, at)
	return len(types) > 0 && !slices.ContainsFunc(types, func(t eval.Def) bool { return mayInherit(e, t, at.Name()) })
}

// soughtIn returns the types in which a reference looks for a member, or none if it may look anywhere else.
func soughtIn(e *eval.Eval, at eval.Site) (types []eval.Def) {
	at = at.Head()
	language, x := at.Language(), at.Expr()
	switch {
	case x.Op == facts.OpMember:
		for _, v := range e.Value(at.X()).Options() {
			v = e.Static(v)
			if v.Kind != eval.KindInstance && v.Kind != eval.KindType || v.Def.IsStub() ||
				language.Extension != nil && language.Extension(e, at, v, at.Name(), eval.Binding{}).Status != eval.Missing {
				return nil
			}
			types = append(types, v.Def)
		}
	case x.Op == facts.OpName && language.Rules.ImplicitSelf && x.List == 0 && language.Extension == nil &&
		language.Global(e, at, at.Name(), x.Space).Status == eval.Missing:
		for in := at.In(); in.ID != 0; in = in.Parent() {
			if in.Kind() == facts.Type {
				types = append(types, in)
			} else if in.Decl().Receiver != 0 {
				return nil
			}
		}
	}
	return types
}

// mayInherit reports whether a type may have a member that the repository does not declare for it.
func mayInherit(e *eval.Eval, t eval.Def, name string) bool {
	language := t.Language()
	// Only a package itself can name what it does not export.
	own := language.Rules.Embedding && name != "" && name[:1] == strings.ToLower(name[:1])
	return slices.ContainsFunc(e.Lineage(t), func(v *eval.Value) bool {
		typeName := v.Name
		switch {
		case v.Kind == eval.KindInstance && (len(v.Def.Children(name)) > 0 || len(v.Def.Children(language.Names.Any)) > 0 && language.Names.Any != ""):
			return true
		case v.Kind == eval.KindInstance && !v.Def.IsStub():
			return v.Def.Is(facts.Open) && !onlyAssigns(v.Def) || v.Def.Unit.Errors > 0
		case v.Kind == eval.KindInstance:
			typeName = v.Def.Name()
		case v.Kind == eval.KindFunc:
			return !language.Rules.Embedding
		case v.Kind != eval.KindExternal:
			return true
		}
		members, listed := standardMembers(e.World, language)[typeName]
		if own || typeName == language.Names.Object && typeName != "" {
			return strings.HasSuffix(name, "__")
		}
		return !listed || slices.Contains(members, name) || strings.HasSuffix(name, "__")
	})
}

// inheritsStandard reports whether a type is known to get a member from the standard library.
func inheritsStandard(e *eval.Eval, t eval.Def, name string) bool {
	return slices.ContainsFunc(e.Lineage(t), func(v *eval.Value) bool {
		typeName := v.Name
		if v.Kind == eval.KindInstance && v.Def.IsStub() {
			typeName = v.Def.Name()
		}
		return slices.Contains(standardMembers(e.World, t.Language())[typeName], name)
	})
}

// onlyAssigns reports whether a class is open only in that its methods copy attributes by name, as one that restores its
// state does. It has no hook for unknown names, and nothing else makes its members.
func onlyAssigns(t eval.Def) bool {
	content, _ := t.Unit.Source.Read(nil)
	if int(t.Decl().End) > len(content) || t.Decl().Decorators != 0 {
		return false
	}
	text := string(content[t.Decl().Start:t.Decl().End])
	holds := func(mark string) bool { return strings.Contains(text, mark) }
	return (holds("setattr(") || holds("__dict__")) && !slices.ContainsFunc([]string{"__getattr__", "__getattribute__", "metaclass", "locals()"}, holds)
}

type membersKey struct{ language *eval.Language }

// standardMembers reads a language's stubs/members.list, whose lines are "TYPE...: MEMBER...". A stub goes by its bare name.
func standardMembers(w *eval.World, language *eval.Language) map[string][]string {
	return eval.Memo(w, membersKey{language}, func() map[string][]string {
		table := map[string][]string{}
		if language.Stubs == nil {
			return table
		}
		content, _ := fs.ReadFile(language.Stubs, "stubs/members.list") // with none, any outside type may have any member
		for line := range strings.Lines(string(content)) {
			if types, members, ok := strings.Cut(strings.ReplaceAll(line, "\r", ""), ": "); line[0] != '#' {
				if !ok {
					types = strings.TrimSuffix(strings.TrimSpace(types), ":")
				}
				for name := range strings.FieldsSeq(types) {
					table[name] = strings.Fields(members)
					if !language.Rules.Embedding && !language.Rules.Dynamic {
						table[name[strings.LastIndexByte(name, '.')+1:]] = table[name]
					}
				}
			}
		}
		return table
	})
}

// hidesNothing reports whether a deleted member's own form shows that no supertype has one of its name.
// Where a compiler checks, a private member cannot stand in for an inherited one.
func hidesNothing(was eval.Def) bool {
	return was.Is(facts.Private) && compiled(was.Unit.Source) && was.Language().Extension == nil && !was.Language().Rules.AbstractUnsaid
}

// seemsOwn reports whether a deleted member is private by convention, and shows no sign of standing in for an inherited one.
func seemsOwn(was eval.Def) bool {
	return strings.HasPrefix(was.Name(), "_") && distinctive(was.Name()) && !was.Is(facts.Override) && was.Kind() == facts.Function && !extendsNamesake(was)
}

// extendsNamesake reports whether a method uses a member of its own name, as one that wraps an inherited method does.
func extendsNamesake(m eval.Def) bool {
	return slices.ContainsFunc(query.References(m.Unit, m.Decl().Body, m.Decl().End), func(at eval.Site) bool {
		return at.Name() == m.Name() && at.Head().Expr().Op == facts.OpMember
	})
}

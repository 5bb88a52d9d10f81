package check

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
)

// compiled reports whether a compiler checks a file's uses against their declarations before it runs.
func compiled(f *eval.File) bool {
	return !f.Language.Rules.Dynamic || strings.Contains(path.Ext(f.Path), "ts")
}

// excused reports whether the code around a use expects it to fail, or has told its compiler to look away.
func (p *pass) excused(at eval.Site) bool {
	if !at.Language().Rules.Dynamic {
		return false
	}
	f, line := at.Unit.Source, at.Unit.Line(at.Expr().Pos)
	holds := func(first, last int, marks ...string) bool {
		text := p.excerpt(f, first, last)
		return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) })
	}
	const reach = 6 // how far a guard may be from the use that it guards
	return holds(line-1, line, "@ts-expect-error", "@ts-ignore") || holds(line, line, "type: ignore") && p.Updated(at, change.New) || holds(1, reach, "@ts-nocheck") ||
		holds(line-2, line, "raises(TypeError", "raises(AttributeError", "raises(ImportError", "Raises(TypeError", "Raises(AttributeError") ||
		holds(line-reach, line, "try:") && holds(line, line+reach, "except ImportError", "except (ImportError", "except ModuleNotFoundError", "except AttributeError", "except NameError") ||
		at.Head().Expr().Op == facts.OpName && holds(line-reach, line, "typeof "+at.Name()+" ")
}

// doubted reports whether a use's language knows of something unread that could serve it in place of was.
func (p *pass) doubted(at eval.Site, was eval.Def) bool {
	doubts := at.Language().Doubts
	return doubts != nil && (doubts(p.head, at, was) || was.ID != 0 && was.World() != p.head.World && p.unparsed(changed.Symbol{Before: was}))
}

// unparsed reports whether the change leaves more errors in a symbol's file. What could not be parsed only seems to be gone.
func (p *pass) unparsed(s changed.Symbol) bool {
	home := p.File(s.Before.Unit.Source.Path, change.Old)
	return home != nil && home.New().Unit() != nil && home.New().Unit().Errors > s.Before.Unit.Errors
}

// maxNamesakeFiles is how many files are parsed to learn whether something supplies a member at run time.
const maxNamesakeFiles = 300

// supplied reports whether a member that its receiver's type lacks may be there all the same when the code runs:
// a subtype declares it, some code assigns to it, or the file spells its name in a string, as a test for it does.
func (p *pass) supplied(at eval.Site, receivers []eval.Def) bool {
	name, words := at.Name(), []source.Word{source.NewWord(at.Name())}
	holders := slices.DeleteFunc(slices.Clone(p.Head.All(at.Language())), func(f *eval.File) bool { return len(f.MayHold(words)) == 0 })
	isReceiver := func(t eval.Def) bool {
		return t.Ok() && slices.ContainsFunc(receivers, func(r eval.Def) bool { return p.head.IsSubtype(t, r) })
	}
	for _, f := range holders[:min(len(holders), maxNamesakeFiles)] {
		u := f.Holding(words)
		if u == nil {
			continue
		}
		if slices.ContainsFunc(u.Named(name), func(id facts.DeclID) bool { return isReceiver(p.head.Owner(eval.Def{Unit: u, ID: id})) }) {
			return true
		}
		for _, other := range named(u, name) {
			switch x := other.Expr(); {
			case x.Op == facts.OpString && f == at.Unit.Source:
				return true
			case x.Op != facts.OpMember || x.Role != facts.Write || p.head.Use(other).Ok():
			case slices.ContainsFunc(p.receivers(other), isReceiver), distinctive(name), p.Updated(other, change.New):
				return true
			}
		}
	}
	return false
}

// addsReflection reports whether the change adds code that makes members by name, as when a loop replaces written methods.
func (p *pass) addsReflection() bool {
	return slices.ContainsFunc(p.Files(), func(f *changed.File) bool {
		for i, line := range f.New().Lines {
			if f.New().Across(i+1) == 0 && makesMembers.MatchString(line) && f.New().Unit() != nil && !f.New().Unit().Source.IsTest() {
				return true
			}
		}
		return false
	})
}

var makesMembers = regexp.MustCompile(`\bsetattr\(|__dict__\.update|prototype\[|Object\.assign\(.*prototype|define_method`)

// named returns the expressions of a file that bear a name.
func named(u *eval.Unit, name string) (sites []eval.Site) {
	for id := range facts.ExprID(len(u.Exprs)) {
		if x := &u.Exprs[id]; x.Name != 0 && u.String(x.Name) == name {
			sites = append(sites, eval.Site{Unit: u, ID: id})
		}
	}
	return sites
}

// opaque reports whether a type has a supertype whose members cannot all be listed.
func opaque(e *eval.Eval, t eval.Def) bool {
	return slices.ContainsFunc(e.Lineage(t), func(v *eval.Value) bool {
		if v.Kind != eval.KindInstance {
			return v.Name == "" || v.Name != t.Language().Names.Object
		}
		if v.Def.IsStub() {
			return v.Def.Name() != t.Language().Names.Object
		}
		return v.Def.Is(facts.Open) || v.Def.Unit.Errors > 0
	})
}

// nowIgnored reports whether the change tells git to ignore a path, as it does for a file that a build will make.
func (p *pass) nowIgnored(file string) bool {
	for _, f := range p.Files() {
		if path.Base(f.Path) != ".gitignore" || f.Status == change.Deleted {
			continue
		}
		for i, line := range f.New().Lines {
			if pattern := strings.Trim(strings.TrimPrefix(strings.TrimSpace(line), "**"), "/"); f.New().Across(i+1) == 0 && matchesPart(pattern, file) {
				return true
			}
		}
	}
	return false
}

// matchesPart reports whether a pattern matches some run of a path's parts.
func matchesPart(pattern, file string) bool {
	parts, length := strings.Split(file, "/"), strings.Count(pattern, "/")+1
	for i := 0; i+length <= len(parts); i++ {
		if matched, _ := path.Match(pattern, strings.Join(parts[i:i+length], "/")); matched {
			return true
		}
	}
	return false
}

// nowRequired reports whether the change names a module's package on a new line of a manifest, as when a copy gives way to a dependency.
func (p *pass) nowRequired(spec string) bool {
	parts := strings.FieldsFunc(spec, func(r rune) bool { return r == '.' || r == '/' || r == '@' })
	return len(parts) > 0 && slices.ContainsFunc(p.Files(), func(f *changed.File) bool {
		name := path.Base(f.Path)
		if !strings.HasPrefix(name, "requirements") && !slices.Contains([]string{"pyproject.toml", "setup.cfg", "setup.py", "package.json", "Gemfile"}, name) {
			return false
		}
		word := source.NewWord(parts[0])
		holds := func(line string) bool {
			return word.In([]byte(strings.ReplaceAll(line, "-", "_"))) || word.In([]byte(line))
		}
		return slices.ContainsFunc(f.New().Lines, holds) && !slices.ContainsFunc(f.Old().Lines, holds)
	})
}

// buildsOnLibrary reports whether a type has a supertype from outside the repository.
func buildsOnLibrary(e *eval.Eval, t eval.Def) bool {
	return slices.ContainsFunc(e.Lineage(t), func(v *eval.Value) bool { return v.Kind == eval.KindExternal && v.Name != t.Language().Names.Object })
}

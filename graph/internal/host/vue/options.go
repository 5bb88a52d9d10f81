package vue

import (
	"hash/crc32"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/component"
	"ripple/graph/internal/lower"
)

// sections lists the options whose keys are members of the component.
const sections = " props data computed methods setup inject filters components "

// listState makes symbols of the props and the state, which as keys of a mere literal are none.
func listState(f *facts.File, src string) {
	for i := range f.Decls {
		d := &f.Decls[i]
		if d.Kind != facts.Field || d.Is(facts.Listed|facts.Assigned) {
			continue
		}
		before := strings.TrimRight(src[:f.Decls[d.Parent].Start], " \t\r\n<(")
		if strings.HasSuffix(before, "defineProps") || !d.Is(facts.Implicit) && component.IsInSection(f, d, " props data computed ") {
			d.Flags, d.Signature = d.Flags|facts.Listed, d.Name
			rest := src[min(int(d.Pos)+len(f.String(d.Name)), int(d.End)):d.End]
			d.BodyHash = crc32.ChecksumIEEE([]byte(strings.Join(strings.Fields(rest), "")))
		}
	}
}

// global binds a name of the markup that no script declares at its top.
func global(e *eval.Eval, at eval.Site, name string, found eval.Binding) eval.Binding {
	if inScript := at.Unit.Listed(at.Expr().In) != 0; inScript {
		return found
	}
	if b := own(e, at.Unit, name, maxMixins); b.Status == eval.Found || found.Status == eval.Missing && b.Status != eval.Missing {
		return b
	}
	return found
}

func member(e *eval.Eval, at eval.Site, receiver *eval.Value, name string, found eval.Binding) eval.Binding {
	switch of := at.X(); {
	case of.Expr().Op == facts.OpSelf && isOptions(e.Static(receiver).Def):
		if b := own(e, at.Unit, name, maxMixins); b.Status != eval.Missing {
			return b
		}
		// this.open = true declares nothing: state that data does not list is not reactive.
		return found.Keep(func(t eval.Target) bool { return !t.Is(facts.Assigned) }).Merge(eval.Unsure())
	case found.Status != eval.Found && lower.OneOf(e.Held(of).Head().Name(), " defineProps withDefaults "):
		return component.Prop(e, at.Unit, name).Merge(found)
	}
	return component.Member(e, at, receiver, name, found)
}

// isOptions reports whether a type is the literal of a component's options, or a part of it.
func isOptions(t eval.Def) bool {
	if !t.Ok() || t.Name() != "" {
		return false
	}
	for t.Parent().Kind() == facts.Type {
		t = t.Parent()
	}
	return t.Parent().Name() == "default"
}

// maxMixins bounds a chain of mixins, which may be a circle.
const maxMixins = 3

// own binds a member of the component that a unit declares.
func own(e *eval.Eval, u *eval.Unit, name string, depth int) eval.Binding {
	b := e.Bind(component.InSections(u, name, sections), 0)
	if b.Status != eval.Found {
		b = component.Prop(e, u, name)
	}
	if b.Status == eval.Found || depth == 0 {
		return b
	}
	for _, mixin := range slices.Concat(u.Named("mixins"), u.Named("extends")) {
		value := eval.Def{Unit: u, ID: mixin}.Site(u.Decls[mixin].Value)
		b = b.Merge(eval.Unsure())
		for _, item := range append(e.Items(value), value) {
			if local := item.Expr().Op == facts.OpName && item.Expr().List != 0; !local {
				continue
			}
			for _, t := range e.Resolve(item).Targets {
				b = b.Merge(own(e, t.Unit, name, depth-1))
			}
		}
	}
	for id := range facts.DeclID(len(u.Decls)) {
		d := &u.Decls[id]
		isSpread := d.Supers != 0 && component.Section(u.File, id) != "" // ...mapState(["open"])
		isComputed := d.Kind == facts.Field && u.Exprs[d.Value].IsCall() && lower.OneOf(u.String(d.Name), sections)
		if isSpread || isComputed {
			return b.Merge(eval.Unsure())
		}
	}
	return b
}

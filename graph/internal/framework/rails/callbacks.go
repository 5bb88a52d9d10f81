package rails

import (
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
)

const callbacks link.Words = "before_action after_action around_action prepend_before_action skip_before_action helper_method " +
	"validate before_validation after_validation before_save around_save after_save before_create after_create before_update " +
	"after_update before_destroy after_destroy after_commit after_create_commit after_update_commit after_destroy_commit after_initialize " +
	"after_find after_touch after_rollback after_save_commit before_commit around_create around_update around_destroy append_before_action " +
	"prepend_after_action prepend_around_action skip_after_action before_perform around_perform after_perform before_enqueue after_enqueue"

// namedCallbacks finds the methods in `before_action :load, if: :stale?`.
func namedCallbacks(m link.Match) (found []link.Found) {
	if m.Def.Kind() != facts.Type {
		return nil
	}
	for _, arg := range m.Args() {
		if arg.Expr().Op == facts.OpNamed && link.Words("if unless").Has(arg.Name()) {
			arg = arg.X()
		}
		if arg.Expr().IsText() {
			runs := m.Method(m.Def, arg.Name())
			// The place is that of the name, after its colon.
			found = append(found, link.Found{Text: arg.Name(), Site: arg, Pos: arg.Expr().Pos + 1, Runs: runs, Unsure: len(runs) == 0 && mayBeSupplied(m, arg.Name())})
		}
	}
	return found
}

// mayBeSupplied reports whether a method that a class lacks may come from a gem, from a column, or from its subclasses.
func mayBeSupplied(m link.Match, name string) bool {
	fromGem := slices.ContainsFunc(m.Lineage(m.Def), func(v *eval.Value) bool {
		return v.Kind == eval.KindExternal && !strings.HasPrefix(v.Name, "Acti") && v.Name != "" && v.Name != "Object"
	})
	return fromGem || strings.HasSuffix(name, "?") || slices.ContainsFunc(m.All(m.Def.Language()), func(f *eval.File) bool {
		return slices.ContainsFunc(f.Declared(name), func(d eval.Def) bool {
			owner := m.Owner(d)
			return owner.Ok() && m.IsSubtype(owner, m.Def)
		})
	})
}

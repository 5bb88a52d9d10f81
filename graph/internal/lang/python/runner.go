package python

import (
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/runner"
)

func testCommands(w *eval.World, tests []eval.Def) []string {
	return runner.Spell(w, tests, pythonTest, "pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini", "setup.py", "manage.py")
}

func pythonTest(p runner.Project) [][]string {
	_, django := p.Snapshot.Lookup(path.Join(p.Dir, "manage.py"))
	django = django && !slices.ContainsFunc([]string{"pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini", "conftest.py", "requirements.txt"},
		func(name string) bool { return p.Mentions(path.Join(p.Dir, name), "pytest") })
	var ids []string
	for file, tests := range runner.Groups(withoutMixins(p), p.File) {
		separator := "::"
		if django {
			file, separator = strings.ReplaceAll(strings.TrimSuffix(file, ".py"), "/", "."), "."
		}
		if !runner.Nameable(tests) {
			ids = append(ids, file)
			continue
		}
		ids = append(ids, runner.Each(tests, func(d eval.Def) string { return file + separator + strings.Join(runner.Names(d), separator) })...)
	}
	if django {
		return runner.Command("python manage.py test", ids)
	}
	return runner.Command("python -m pytest", ids)
}

// withoutMixins drops the tests of a class that pytest and unittest do not collect, and that only lends them to others:
//
//	class StoreChecks:
//	    def test_saves(self): ...
//	class TestDisk(StoreChecks): ...
func withoutMixins(p runner.Project) []eval.Def {
	e, subclasses := p.NewEval(), eval.Keep(p.Tests, runner.IsClass)
	return eval.Keep(p.Tests, func(d eval.Def) bool {
		class := d
		if !runner.IsClass(d) {
			class = d.Parent()
		}
		if d.ID == 0 || !runner.IsClass(class) || isCollected(e, class) {
			return runner.HoldsTests(d)
		}
		// With no subclass, the project's settings must collect it under another pattern.
		return !slices.ContainsFunc(subclasses, func(sub eval.Def) bool { return !sub.Same(class) && e.IsSubtype(sub, class) })
	})
}

func isCollected(e *eval.Eval, class eval.Def) bool {
	namesTestCase := func(ancestor *eval.Value) bool {
		d := ancestor.Def
		return d.Ok() && slices.ContainsFunc(d.Unit.ExprList(d.Decl().Supers), func(id facts.ExprID) bool {
			return strings.HasSuffix(d.Site(id).Head().Name(), "TestCase")
		})
	}
	return strings.HasPrefix(class.Name(), "Test") || slices.ContainsFunc(e.Lineage(class), namesTestCase)
}

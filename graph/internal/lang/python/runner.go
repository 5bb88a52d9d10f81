package python

import (
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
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
	for file, tests := range runner.Groups(eval.Keep(p.Tests, runner.HoldsTests), p.File) {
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

package truth

import (
	"slices"
	"strings"
)

// Answers puts a reviewer's questions to one snapshot's sites.
type Answers struct {
	read    func(path string) ([]byte, error)
	lines   map[string][]string
	at      map[Place][]Site
	callers map[Place][]Place
	defined map[string][]Place
	files   map[string]bool
}

// NewAnswers indexes the sites of a snapshot whose files read gives.
func NewAnswers(sites []Site, read func(path string) ([]byte, error)) *Answers {
	a := &Answers{read, map[string][]string{}, map[Place][]Site{}, map[Place][]Place{}, map[string][]Place{}, map[string]bool{}}
	for _, site := range sites {
		a.at[site.Place], a.files[site.File] = append(a.at[site.Place], site), true
		for _, def := range site.Defs {
			if a.callers[def] == nil {
				a.defined[def.File], a.files[def.File] = append(a.defined[def.File], def), true
			}
			a.callers[def] = append(a.callers[def], site.Place)
		}
	}
	return a
}

// Covers reports whether the compiler said anything of a file.
func (a *Answers) Covers(file string) bool { return a.files[file] }

// Knows reports whether the compiler could tell what a name on a line calls.
func (a *Answers) Knows(at Place, name string) bool {
	named := slices.DeleteFunc(slices.Clone(a.at[at]), func(s Site) bool { return s.Name != name })
	return len(named) > 0 && !slices.ContainsFunc(named, func(s Site) bool { return s.Status == Unknown })
}

// Called returns the code that the calls on some lines run, each definition once.
func (a *Answers) Called(file string, lines []int) (called []Definition) {
	for _, line := range lines {
		for _, site := range a.at[Place{file, line}] {
			if d, ok := a.body(site); ok && !slices.Contains(called, d) {
				called = append(called, d)
			}
		}
	}
	return called
}

// body chooses among a site's answers the one that runs: a constructor before its class, the last of some
// overloads, which is their implementation, and else the longest. A class with no constructor is only its first line.
func (a *Answers) body(site Site) (best Definition, ok bool) {
	for _, def := range site.Defs {
		d := a.define(def)
		if d.Class {
			d.End = d.Line
		}
		overloads := d.File == best.File && !d.Class && a.names(d.Place, site.Name) && a.names(best.Place, site.Name)
		if !ok || best.Class && !d.Class || overloads || d.End-d.Line > best.End-best.Line {
			best, ok = d, true
		}
	}
	return best, ok
}

// names reports whether a line gives a name its parameters.
func (a *Answers) names(at Place, name string) bool {
	lines := a.lines[at.File]
	return 0 < at.Line && at.Line <= len(lines) && (strings.Contains(lines[at.Line-1], name+"(") || strings.Contains(lines[at.Line-1], name+"<"))
}

// Around returns the innermost function around each of some spans of lines, among those that anything calls.
func (a *Answers) Around(file string, spans [][2]int) (around []Definition) {
	var functions []Definition
	for _, def := range slices.SortedFunc(slices.Values(a.defined[file]), Place.Compare) {
		if d := a.define(def); !d.Class {
			functions = append(functions, d)
		}
	}
	slices.Reverse(functions)
	for _, span := range spans {
		i := slices.IndexFunc(functions, func(d Definition) bool { return d.Line <= span[0] && span[1] <= d.End })
		if i >= 0 && !slices.Contains(around, functions[i]) {
			around = append(around, functions[i])
		}
	}
	return around
}

// Callers returns the lines that call a definition, by file and line.
func (a *Answers) Callers(def Place) []Place {
	return slices.Compact(slices.SortedFunc(slices.Values(a.callers[def]), Place.Compare))
}

func (a *Answers) define(at Place) Definition {
	if _, known := a.lines[at.File]; !known {
		content, _ := a.read(at.File) // of a file that cannot be read, a definition is its one line
		a.lines[at.File] = strings.Split(string(content), "\n")
	}
	return define(a.lines[at.File], at)
}

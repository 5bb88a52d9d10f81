package coverage

import (
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/text"
)

// locator finds the files of a snapshot that a profile's paths mean. A profile spells a path from an import path,
// from the root of some machine's disk or from its own package.
type locator struct {
	head change.Snapshot
	// byName lists the paths by their last part, and modules gives the folder of each Go module.
	byName  map[string][]string
	modules map[string]string
}

func newLocator(head change.Snapshot) locator {
	l := locator{head, map[string][]string{}, map[string]string{}}
	entries, _ := head.Entries() // with none, the report notes that the profile says nothing
	for _, e := range entries {
		l.byName[path.Base(e.Path)] = append(l.byName[path.Base(e.Path)], e.Path)
	}
	for _, file := range l.byName["go.mod"] {
		content, _ := change.ReadFile(head, file) // its packages are then matched by their endings
		for line := range strings.Lines(string(text.Decode(content))) {
			if words := strings.Fields(line); len(words) > 1 && words[0] == "module" {
				l.modules[strings.Trim(words[1], `"`)] = path.Dir(file)
			}
		}
	}
	return l
}

// byFile returns a profile's spans by the paths of the snapshot.
func (l locator) byFile(p *profile) map[string][]span {
	spans := map[string][]span{}
	pkg, holdsProfile := l.packageOf(p)
	for _, spelt := range slices.Sorted(maps.Keys(p.spans)) {
		file := path.Join(pkg, spelt)
		// A file that the profile's own package has lost is not the root's file of that name.
		lost := holdsProfile && l.has(spelt)
		if path.IsAbs(spelt) || !l.has(file) && !lost {
			file = locate(spelt, l.modules, l.byName[path.Base(spelt)])
		}
		spans[file] = append(spans[file], p.spans[spelt]...)
	}
	return spans
}

func (l locator) has(file string) bool {
	_, ok := l.head.Lookup(file)
	return ok
}

// packageOf returns the folder that a profile's relative paths start from: web, for src/a.js in web/coverage/lcov.info.
// For a profile that was moved out of its package, it is the folder that has the most of its paths; a tie goes to the root.
func (l locator) packageOf(p *profile) (folder string, holdsProfile bool) {
	fits := map[string]int{}
	for spelt := range p.spans {
		for _, file := range l.byName[path.Base(spelt)] {
			if start, ok := strings.CutSuffix("/"+file, "/"+spelt); ok {
				fits[strings.TrimPrefix(start, "/")]++
			}
		}
	}
	for dir := path.Clean(p.folder); dir != "."; dir = path.Dir(dir) {
		if fits[dir] > 0 {
			return dir, true
		}
	}
	most := fits[""]
	for dir, n := range fits {
		if n > most {
			folder, most = dir, n
		} else if n == most {
			folder = ""
		}
	}
	return folder, false
}

// locate returns the one of the files of one name that shares the longest ending with a profile's path, or "".
func locate(spelt string, modules map[string]string, sameName []string) (found string) {
	for prefix := path.Dir(spelt); path.Ext(spelt) == ".go" && prefix != path.Dir(prefix); prefix = path.Dir(prefix) {
		if dir, ok := modules[prefix]; ok {
			return path.Join(dir, spelt[len(prefix):])
		}
	}
	var inside []string
	for _, file := range sameName {
		if strings.HasSuffix("/"+spelt, "/"+file) && len(file) > len(found) {
			found = file
		} else if strings.HasSuffix(file, "/"+spelt) {
			inside = append(inside, file)
		}
	}
	if found != spelt && len(inside) == 1 {
		return inside[0]
	}
	return found
}

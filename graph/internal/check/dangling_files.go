package check

import (
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/host/script"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

const doubtNotNeeded doubt = "the file may be generated, or may not be needed"

// danglingFiles finds the deleted and moved files that a Dockerfile, a script, a workflow or a manifest still names:
//
//	COPY docker/probe.py /
func (p *pass) danglingFiles() (found []evidence, err error) {
	gone := p.goneFiles()
	if len(gone.byPath) == 0 {
		return nil, nil
	}
	scripts := slices.DeleteFunc(slices.Clone(p.Head.Entries()), func(e change.Entry) bool { return !e.Mode.IsFile() || !script.Reads(e.Path) })
	byScript := make([][]evidence, len(scripts))
	err = p.Head.Each(p.ctx, len(scripts), func(_ *eval.Eval, i int) {
		file, number := scripts[i].Path, 0
		for line := range strings.Lines(string(p.Head.Manifest(file))) {
			if number++; len(line) > maxLine {
				continue
			}
			for _, name := range script.Names(file, line, number) {
				byScript[i] = append(byScript[i], p.danglingFile(gone, file, name)...)
			}
		}
	})
	return slices.Concat(byScript...), err
}

// maxLine is the length above which a line is data.
const maxLine = 400

// goneFiles holds the changed files that left their paths.
type goneFiles struct {
	// byPath also has each folder that is gone, with one of its files.
	byPath map[string]*changed.File
	// byStem goes by a file's name without its extension.
	byStem map[string][]*changed.File
}

func (p *pass) goneFiles() goneFiles {
	gone := goneFiles{map[string]*changed.File{}, map[string][]*changed.File{}}
	for _, f := range p.Edited {
		was := f.PathOn(change.Old)
		if f.Status != change.Deleted && was == f.Path {
			continue
		}
		stem := strings.TrimSuffix(path.Base(was), path.Ext(was))
		gone.byStem[stem] = append(gone.byStem[stem], f)
		for ; was != "." && gone.byPath[was] == nil && !p.headHas(was); was = path.Dir(was) {
			gone.byPath[was] = f
		}
	}
	return gone
}

// headHas reports whether the head has a file or a folder.
func (p *pass) headHas(name string) bool {
	entries := p.Head.Entries()
	search := func(name string) (int, bool) {
		return slices.BinarySearchFunc(entries, name, func(e change.Entry, name string) int { return strings.Compare(e.Path, name) })
	}
	_, isFile := search(name)
	next, _ := search(name + "/")
	return isFile || next < len(entries) && strings.HasPrefix(entries[next].Path, name+"/")
}

func (p *pass) danglingFile(gone goneFiles, file string, name script.Name) []evidence {
	paths := name.Paths(file)
	var f *changed.File
	if i := slices.IndexFunc(paths, func(path string) bool { return gone.byPath[path] != nil }); i >= 0 && !slices.ContainsFunc(paths, p.headHas) {
		f = gone.byPath[paths[i]]
		// The context of a build may be any folder, as with "docker build -f docker/Dockerfile web".
		name.Needed = name.Needed && !slices.ContainsFunc(p.Head.Entries(), func(e change.Entry) bool {
			return strings.Contains(e.Path+"/", "/"+path.Clean(name.Text)+"/")
		})
	}
	for _, module := range gone.byStem[name.Stem()] {
		isPackageNow := p.headHas(strings.TrimSuffix(module.PathOn(change.Old), ".py"))
		if name.Ends(module.PathOn(change.Old)) && !isPackageNow && !slices.ContainsFunc(p.Head.Files(), func(f *eval.File) bool { return name.Ends(f.Path) }) {
			f = module
		}
	}
	if f == nil {
		return nil
	}
	was, fate := f.PathOn(change.Old), "deleted"
	if f.Status != change.Deleted {
		fate = "moved to " + f.Path
	}
	at := impact.Place{File: file, Line: name.Line, Side: change.New}
	return []evidence{{
		at: at, causeAt: impact.Place{File: was, Line: 1, Side: change.Old}, subject: name.Text,
		message: was + " was " + fate + ", but " + name.Text + " is still named here",
		doubts:  because(!name.Needed, doubtNotNeeded).when(p.NewlyIgnores(was), doubtIgnoredFile),
	}}
}

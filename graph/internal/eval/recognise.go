package eval

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/source"
	"ripple/internal/data/change"
	"ripple/internal/data/text"
)

// Recognise returns the language and the dialect that a path alone shows, or nil.
func Recognise(languages []*Language, file string) (*Language, *source.Dialect) {
	for _, k := range kindsByExtension(languages)[path.Ext(file)] {
		if k.dialect.Claims == nil && k.fits(file) {
			return k.language, k.dialect
		}
	}
	return nil, nil
}

// kind is one way in which a file's name can end.
type kind struct {
	suffix   string
	language *Language
	dialect  *source.Dialect
}

func (k kind) fits(file string) bool {
	stem, fits := strings.CutSuffix(file, k.suffix)
	return fits && !strings.HasSuffix(stem, ".min")
}

// kindsByExtension lists the kinds for each last extension. The longest come first, so .blade.php wins over .php.
func kindsByExtension(languages []*Language) map[string][]kind {
	kinds := map[string][]kind{}
	for _, language := range languages {
		for _, dialect := range language.Dialects {
			for _, suffix := range dialect.Extensions {
				kinds[path.Ext(suffix)] = append(kinds[path.Ext(suffix)], kind{suffix, language, dialect})
			}
		}
	}
	for _, shared := range kinds {
		slices.SortStableFunc(shared, func(a, b kind) int { return len(b.suffix) - len(a.suffix) })
	}
	return kinds
}

// recogniser tells the languages of a snapshot's files while it is listed.
type recogniser struct {
	world    *World
	entries  []change.Entry
	kinds    map[string][]kind
	projects map[string]*Language // by folder
	peeked   int
}

func newRecogniser(w *World, entries []change.Entry) *recogniser {
	return &recogniser{world: w, entries: entries, kinds: kindsByExtension(w.languages)}
}

func (r *recogniser) recognise(entry change.Entry) (*Language, *source.Dialect) {
	if !entry.Mode.IsFile() || strings.Contains(entry.Path, "node_modules/") {
		return nil, nil
	}
	extension := path.Ext(entry.Path)
	if extension == "" {
		return r.byShebang(entry)
	}
	for _, k := range r.kinds[extension] {
		if k.fits(entry.Path) && (k.dialect.Claims == nil || k.dialect.Claims(entry.Path, r)) {
			return k.language, k.dialect
		}
	}
	return nil, nil
}

// maxPeeks bounds the files with no extension that are opened, since a repository may hold thousands as data.
const maxPeeks = 300

func (r *recogniser) byShebang(entry change.Entry) (*Language, *source.Dialect) {
	name := path.Base(entry.Path)
	isProse := name == strings.ToUpper(name) // LICENSE, README
	if isProse || strings.Contains("/"+entry.Path, "/testdata/") || r.peeked == maxPeeks {
		return nil, nil
	}
	r.peeked++
	content, _ := r.world.Snapshot.Read(entry, nil) // a file that cannot be read is no script
	line, _, _ := bytes.Cut(content[:min(len(content), 256)], []byte("\n"))
	command, isScript := bytes.CutPrefix(text.Decode(line), []byte("#!"))
	if !isScript {
		return nil, nil
	}
	for word := range strings.FieldsSeq(string(command)) { // /usr/bin/env -S python3.12 -u
		program := strings.TrimRight(path.Base(word), "0123456789.")
		for _, language := range r.world.languages {
			for _, dialect := range language.Dialects {
				if slices.Contains(dialect.Interpreters, program) {
					return language, dialect
				}
			}
		}
	}
	return nil, nil
}

// Has implements [source.Neighbours].
func (r *recogniser) Has(file string) bool {
	_, found := slices.BinarySearchFunc(r.entries, file, func(e change.Entry, file string) int { return strings.Compare(e.Path, file) })
	return found
}

// Project implements [source.Neighbours]. A manifest anywhere above says more than a source file that lies nearer,
// and of two manifests in one folder, that of the language listed first wins.
func (r *recogniser) Project(file string) string {
	if r.projects == nil {
		r.findProjects()
	}
	for _, sign := range []string{"manifest ", "source "} {
		for dir := file; dir != "."; {
			if dir = path.Dir(dir); r.projects[sign+dir] != nil {
				return r.projects[sign+dir].Name
			}
		}
	}
	return ""
}

func (r *recogniser) findProjects() {
	r.projects = map[string]*Language{}
	languages, marks := r.world.languages, map[string]*Language{}
	for _, language := range languages {
		for _, mark := range language.Projects {
			marks[mark] = language
		}
	}
	note := func(key string, language *Language) {
		if old := r.projects[key]; old == nil || slices.Index(languages, language) < slices.Index(languages, old) {
			r.projects[key] = language
		}
	}
	var lastFolder string
	var last *Language
	for _, entry := range r.entries {
		folder, name := path.Split(entry.Path)
		if language := marks[name]; language != nil {
			note("manifest "+path.Dir(entry.Path), language)
		} else if language := marks[path.Ext(name)]; language != nil && (language != last || folder != lastFolder) {
			note("source "+path.Dir(entry.Path), language)
			last, lastFolder = language, folder
		}
	}
}

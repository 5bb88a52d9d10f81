package mention

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
	"ripple/internal/data/symbol"
	"ripple/internal/data/text"
)

// textSearch looks for names in the text of files whose facts are absent or incomplete. It reads each file once.
type textSearch struct {
	files  []*textFile
	byFile map[*eval.File]*textFile
}

type textFile struct {
	*eval.File
	sought []sought
}

// sought is a subject to look for in a file.
type sought struct {
	subject
	// index is that of its definition, and facts those that the search for it saw, or nil.
	index int
	facts *eval.Unit
}

func newTextSearch() *textSearch { return &textSearch{byFile: map[*eval.File]*textFile{}} }

func (t *textSearch) add(f *eval.File, u *eval.Unit, index int, s subject) {
	file := t.byFile[f]
	if file == nil {
		file = &textFile{File: f}
		t.byFile[f], t.files = file, append(t.files, file)
	}
	file.sought = append(file.sought, sought{s, index, u})
}

type unsupportedKey struct{}

func unsupported(w *eval.World) []*eval.File {
	return eval.Memo(w, unsupportedKey{}, func() (files []*eval.File) {
		sources := w.Files() // both lists are sorted by path
		for _, e := range w.Entries() {
			for len(sources) > 0 && sources[0].Path < e.Path {
				sources = sources[1:]
			}
			// A template may be read for one language, and still use another's names.
			isRead := len(sources) > 0 && sources[0].Path == e.Path && !sources[0].Hosted()
			if !isRead && e.Mode.IsFile() && isUnsupportedCode(e.Path) {
				files = append(files, w.Plain(e.Path))
			}
		}
		return files
	})
}

// addUnsupported adds the files in no known language that may hold the name of a definition that they could see.
func (t *textSearch) addUnsupported(ctx context.Context, q, head *query.Query, defs []eval.Def) error {
	files := unsupported(head.World)
	if len(files) == 0 {
		return nil
	}
	// What only its package can see is sought in folders of that name, since src/main/groovy/shop is src/main/java/shop.
	const everywhere = ""
	words, byWord := map[string][]source.Word{}, map[[2]string][]sought{}
	for i, d := range defs {
		isLocal := !query.IsMember(d) && d.Parent().Around(facts.Function).Ok()
		if isLocal || d.ID == 0 || d.Is(facts.Private) || query.IsTest(d) || d.Kind() == facts.Test || d.Kind() == facts.Link {
			continue
		}
		folder, name := everywhere, d.Name()
		if !d.Is(facts.Exported) && len(q.Visible(d)) < len(q.All(d.Language())) {
			folder = path.Base(d.Unit.Source.Dir())
		}
		if d.Is(facts.Constructor) {
			name, _, _ = strings.Cut(query.Name(d), ".")
		}
		key := [2]string{folder, name}
		if byWord[key] == nil {
			words[folder] = append(words[folder], source.NewWord(name))
		}
		byWord[key] = append(byWord[key], sought{subject: subjectOf(d, name), index: i})
	}
	held := make([][]sought, len(files))
	err := head.Each(ctx, len(files), func(_ *eval.Eval, i int) {
		for _, folder := range []string{everywhere, path.Base(files[i].Dir())} {
			if len(words[folder]) > 0 {
				for _, word := range files[i].MayHold(words[folder]) {
					held[i] = append(held[i], byWord[[2]string{folder, word.Name}]...)
				}
			}
		}
	})
	for i, f := range files {
		for _, s := range held[i] {
			if !isReadFor(head, f.Path, s.Def) {
				t.add(f, nil, s.index, s.subject)
			}
		}
	}
	return err
}

// isReadFor reports whether a file is among those that the search for a definition's uses reads.
func isReadFor(q *query.Query, file string, d eval.Def) bool {
	_, found := slices.BinarySearchFunc(q.All(d.Language()), file, func(f *eval.File, file string) int { return strings.Compare(f.Path, file) })
	return found
}

// run adds what it finds to the places of each definition.
func (t *textSearch) run(ctx context.Context, q *query.Query, found [][]place) error {
	byFile := make([][][]place, len(t.files))
	err := q.Each(ctx, len(t.files), func(_ *eval.Eval, i int) { byFile[i] = t.files[i].search(q.World) })
	for i, f := range t.files {
		for j, places := range byFile[i] {
			found[f.sought[j].index] = append(found[f.sought[j].index], places...)
		}
	}
	return err
}

// search returns the places of each name that is sought in the file.
func (f *textFile) search(w *eval.World) [][]place {
	content, _ := f.Read(nil) // a failure makes the whole answer partial
	if f.IsPlain() && text.IsBinary(content) {
		return nil
	}
	found, inConflict := make([][]place, len(f.sought)), hasConflict(content)
	page := newPage(content, isTemplate(f.Path) || f.Hosted())
	known := map[*eval.Unit]named{}
	for i, s := range f.sought {
		if _, listed := known[s.facts]; !listed {
			known[s.facts] = namedIn(s.facts)
		}
		why, isNative := f.whyUnread(w, s.facts, content, inConflict), !f.IsPlain() || isRelative(f.Path, s.Def)
		for o := range page.occurrences(source.NewWord(s.name)) {
			// What lies inside an error is among the dropped words. Beside one, a call may have been misread.
			isSuspect := s.facts == nil || inConflict || f.Hosted() || strings.HasPrefix(o.after, "(")
			if isSuspect && !known[s.facts].covers(o, inConflict) {
				found[i] = append(found[i], place{symbol.Unread{File: f.Path, Line: o.line, Why: why}, o.rate(s.subject, isNative)})
			}
		}
	}
	return found
}

// named holds the offsets of the names that a file's facts stand for.
type named struct{ references, declarations map[int]bool }

func namedIn(u *eval.Unit) named {
	n := named{map[int]bool{}, map[int]bool{}}
	for i := 0; u != nil && i < len(u.Decls); i++ {
		n.declarations[int(u.Decls[i].Pos)] = true
	}
	for i := 0; u != nil && i < len(u.Exprs); i++ {
		if x := &u.Exprs[i]; x.Role == facts.Annotation { // a part of a declaration
			n.declarations[int(x.Pos)] = true
		} else if x.Role != 0 {
			n.references[int(x.Pos)] = true
		}
	}
	return n
}

// covers reports whether the facts account for a word. Near an error, a call may be taken for a declaration,
// and between conflict markers it may be given the wrong receiver.
func (n named) covers(o occurrence, inConflict bool) bool {
	if n.declarations[o.offset] {
		return !o.isStatement()
	}
	return n.references[o.offset] && !inConflict
}

func (f *textFile) whyUnread(w *eval.World, u *eval.Unit, content []byte, inConflict bool) symbol.Gap {
	switch {
	case f.IsPlain():
		return symbol.Unsupported
	case w.HasFault(f.Path):
		return symbol.Fault
	case inConflict:
		return symbol.Conflict
	case len(content) > change.MaxSize:
		return symbol.TooLarge
	case u == nil:
		return symbol.Unreadable
	case u.Errors == 0:
		return symbol.Markup
	}
	return symbol.ParseError
}

func hasConflict(content []byte) bool {
	starts := bytes.HasPrefix(content, []byte("<<<<<<< ")) || bytes.Contains(content, []byte("\n<<<<<<< "))
	return starts && bytes.Contains(content, []byte("\n>>>>>>> "))
}

package link

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

type (
	importsKey   struct{ unit *eval.Unit }
	manifestsKey struct{ language *eval.Language }
	spokenKey    struct{}
	mentionKey   struct {
		framework *Framework
		file      *eval.File
	}
	foldersKey struct {
		framework *Framework
		language  *eval.Language
	}
)

func (f *Framework) speaks(language *eval.Language) bool {
	return len(f.Languages) == 0 || slices.Contains(f.Languages, language.Name)
}

// shownIn reports whether a file's imports, or a manifest in a folder above it, show the framework.
func (f *Framework) shownIn(w *eval.World, u *eval.Unit) bool {
	return f.When == "" || f.shownByManifest(w, u.Source) || f.namedIn(imports(w, u))
}

// mayBeShownIn is like [Framework.shownIn], but parses nothing: what a file imports, it spells.
func (f *Framework) mayBeShownIn(w *eval.World, file *eval.File) bool {
	return f.When == "" || f.shownByManifest(w, file) || eval.Memo(w, mentionKey{f, file}, func() bool {
		lowered := bytes.ToLower(file.Text())
		// "from django import db" imports django.db, so only each word of a name is sure to be there.
		return slices.ContainsFunc(strings.Fields(strings.ToLower(string(f.When))), func(name string) bool {
			return !slices.ContainsFunc(wordsIn(name), func(word string) bool { return !bytes.Contains(lowered, []byte(word)) })
		})
	})
}

func (f *Framework) shownByManifest(w *eval.World, file *eval.File) bool {
	if !file.IsPlain() {
		return f.shownAbove(w, file.Language, file.Path)
	}
	return slices.ContainsFunc(spoken(w), func(language *eval.Language) bool {
		return f.speaks(language) && f.shownAbove(w, language, file.Path)
	})
}

// spoken lists the languages that some file is written in.
func spoken(w *eval.World) []*eval.Language {
	return eval.Memo(w, spokenKey{}, func() (all []*eval.Language) {
		for _, f := range w.Files() {
			if !slices.Contains(all, f.Language) {
				all = append(all, f.Language)
			}
		}
		return all
	})
}

func (f *Framework) shownAbove(w *eval.World, language *eval.Language, file string) bool {
	folders := eval.Memo(w, foldersKey{f, language}, func() (folders []string) {
		for file, content := range manifests(w, language) {
			if f.namedIn(content) {
				folder, _ := path.Split(file)
				folders = append(folders, folder)
			}
		}
		return folders
	})
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(file, folder) })
}

func (f *Framework) namedIn(lowered string) bool {
	return slices.ContainsFunc(strings.Fields(strings.ToLower(string(f.When))), func(part string) bool { return strings.Contains(lowered, part) })
}

// imports returns the paths that a file imports, in lower case.
func imports(w *eval.World, u *eval.Unit) string {
	return eval.Memo(w, importsKey{u}, func() string {
		var paths []string
		add := func(at eval.Site) {
			dotted := at.Name()
			for at.Expr().Op == facts.OpMember {
				at = at.X()
				dotted = at.Name() + "." + dotted
			}
			paths = append(paths, dotted)
		}
		for id := range facts.ExprID(len(u.Exprs)) {
			if e := &u.Exprs[id]; e.Op == facts.OpModule || e.Role == facts.Import {
				add(eval.Site{Unit: u, ID: id})
			}
		}
		for _, d := range u.Decls {
			if d.Kind == facts.Alias {
				add(eval.Site{Unit: u, ID: d.Value})
			}
		}
		return strings.ToLower(strings.Join(paths, " "))
	})
}

// manifests returns the content of a language's manifests, in lower case, by their paths.
func manifests(w *eval.World, language *eval.Language) map[string]string {
	return eval.Memo(w, manifestsKey{language}, func() map[string]string {
		found := map[string]string{}
		for _, entry := range w.Entries() {
			if fitsAny(language.Checks.Manifests, path.Base(entry.Path)) && !strings.Contains(entry.Path, "node_modules/") {
				found[entry.Path] = strings.ToLower(string(w.Manifest(entry.Path)))
			}
		}
		return found
	})
}

package mention

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/source"
	"ripple/internal/data/symbol"
)

// judgeImport rates a reference that seems to lead to a library. That is only as sure as the manifests are.
func judgeImport(w *eval.World, at eval.Site, s subject) (symbol.Gap, strength) {
	here, there := manifestsAbove(w, at.Unit.Source), manifestsAbove(w, s.Unit.Source)
	var why symbol.Gap
	switch broken := slices.Concat(here.unreadable, there.unreadable); {
	case len(broken) > 0:
		why = symbol.Gap(broken[0] + " cannot be read")
	case len(here.missing) == 0:
		return "", unrelated
	case len(here.texts) == 0, !s.isMember && importsByAlias(at.Unit, s, here):
		why = symbol.Gap("no " + here.missing[0])
	default:
		return "", unrelated
	}
	namesOwner := s.isMember && len(at.Unit.Source.MayHold([]source.Word{source.NewWord(s.scopes[0])})) > 0
	switch {
	case !s.isMember && isThroughImport(at):
		return why, strong
	case s.isMember && at.Head().Expr().Op == facts.OpMember && (namesOwner || Distinctive(s.name)):
		return why, s.rate()
	}
	return "", unrelated
}

// importsByAlias reports whether a file imports what looks like the subject's module, from a package that no manifest names:
//
//	import { fee } from "@app/tax"   // src/tax.ts, by an alias in a bundler's settings
func importsByAlias(u *eval.Unit, s subject, m manifests) bool {
	return slices.ContainsFunc(u.Exprs, func(x facts.Expr) bool {
		if x.Op != facts.OpModule {
			return false
		}
		spec := u.String(x.Name)
		first, _, isPath := strings.Cut(spec, "/")
		isDeclared := func(text []byte) bool { return bytes.Contains(text, []byte(`"`+first)) }
		return isPath && first[:min(len(first), 1)] != "." && slices.Contains(s.scopes, path.Base(spec)) && !slices.ContainsFunc(m.texts, isDeclared)
	})
}

// manifests is what the folders above a file hold of its language's manifests.
type manifests struct {
	texts [][]byte
	// unreadable lists paths, and missing the usual names of the kinds that are absent.
	unreadable, missing []string
}

type manifestsKey struct {
	language *eval.Language
	dir      string
}

func manifestsAbove(w *eval.World, f *eval.File) manifests {
	return eval.Memo(w, manifestsKey{f.Language, f.Dir()}, func() (m manifests) {
		for _, kind := range f.Language.Manifests {
			byFolder, before := manifestsByFolder(w, kind), len(m.texts)
			for dir, done := f.Dir(), false; !done; dir, done = path.Dir(dir), dir == "." {
				for _, file := range byFolder[dir] {
					read := readManifest(w, kind, file)
					if m.texts = append(m.texts, read.text); !read.readable {
						m.unreadable = append(m.unreadable, file)
					}
				}
			}
			if len(m.texts) == before {
				m.missing = append(m.missing, kind.Patterns[0])
			}
		}
		return m
	})
}

func manifestsByFolder(w *eval.World, kind *eval.Manifest) map[string][]string {
	return eval.Memo(w, kind, func() map[string][]string {
		byFolder, extension := map[string][]string{}, path.Ext(kind.Patterns[0])
		for _, e := range w.Entries() {
			if strings.HasSuffix(e.Path, extension) && kind.Matches(e.Path) {
				byFolder[path.Dir(e.Path)] = append(byFolder[path.Dir(e.Path)], e.Path)
			}
		}
		return byFolder
	})
}

type manifestKey string

type manifest struct {
	text     []byte
	readable bool
}

func readManifest(w *eval.World, kind *eval.Manifest, file string) manifest {
	return eval.Memo(w, manifestKey(file), func() manifest {
		text := w.Manifest(file)
		return manifest{text, !hasConflict(text) && kind.Readable(slices.Clip(text))}
	})
}

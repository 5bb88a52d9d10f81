package php

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
)

// autoloader is what the repository's composer.json files say of where classes lie.
type autoloader struct {
	roots []root // the longest prefix first
	// required holds the packages that come from elsewhere, as [squeeze] spells them.
	required map[string]bool
}

// root is a folder that holds the classes whose names start with a prefix.
type root struct{ prefix, dir string }

type manifest struct {
	Name        string
	Autoload    autoload
	AutoloadDev autoload `json:"autoload-dev"`
	Require     map[string]any
	RequireDev  map[string]any `json:"require-dev"`
}

type autoload struct {
	PSR4 map[string]folders `json:"psr-4"`
	PSR0 map[string]folders `json:"psr-0"`
}

// folders is one path or a list of them.
type folders []string

// UnmarshalJSON implements [json.Unmarshaler].
func (f *folders) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*f = folders{one}
		return nil
	}
	return json.Unmarshal(data, (*[]string)(f))
}

type autoloaderKey struct{}

func autoloaderOf(w *eval.World) *autoloader {
	return eval.Memo(w, autoloaderKey{}, func() *autoloader {
		loader := &autoloader{required: map[string]bool{}}
		var own []string
		for _, file := range w.Manifests("composer.json") {
			var m manifest
			_ = json.Unmarshal(w.Manifest(file), &m) // what cannot be read is found by skimming
			if !isTest(file) {
				loader.add(path.Dir(file), m)
				own = append(own, squeeze(m.Name))
			}
		}
		for _, name := range own {
			delete(loader.required, name)
		}
		slices.SortFunc(loader.roots, func(a, b root) int { return cmp.Or(len(b.prefix)-len(a.prefix), strings.Compare(a.dir, b.dir)) })
		return loader
	})
}

func (l *autoloader) add(dir string, m manifest) {
	for _, section := range []autoload{m.Autoload, m.AutoloadDev} {
		for prefix, folders := range section.PSR4 {
			for _, folder := range folders {
				l.roots = append(l.roots, root{prefix, path.Join(dir, folder)})
			}
		}
		for prefix, folders := range section.PSR0 {
			for _, folder := range folders {
				l.roots = append(l.roots, root{prefix, path.Join(dir, folder, strings.ReplaceAll(prefix, `\`, "/"))})
			}
		}
	}
	for _, packages := range []map[string]any{m.Require, m.RequireDev} {
		for name := range packages {
			l.required[squeeze(name)] = true
		}
	}
}

// squeeze makes the package composer/ca-bundle and the namespace Composer\CaBundle look alike.
func squeeze(name string) string {
	return strings.NewReplacer("-", "", "_", "", `\`, "/").Replace(strings.ToLower(name))
}

// files returns those that a class would be loaded from.
func (l *autoloader) files(w *eval.World, class string) (files []*eval.File) {
	for _, r := range l.roots {
		if rest, ok := strings.CutPrefix(class, r.prefix); ok {
			if f := w.File(path.Join(r.dir, strings.ReplaceAll(rest, `\`, "/")+".php")); f != nil {
				files = append(files, f)
			}
		}
	}
	return files
}

// owns reports whether a namespace is loaded from the repository, and from no package that shares its prefix.
func (l *autoloader) owns(namespace string) bool {
	vendor, rest, _ := strings.Cut(namespace, `\`)
	for part := range strings.SplitSeq(rest, `\`) {
		if l.required[squeeze(vendor+"/"+part)] {
			return false
		}
	}
	return slices.ContainsFunc(l.roots, func(r root) bool { return r.prefix != "" && strings.HasPrefix(namespace+`\`, r.prefix) })
}

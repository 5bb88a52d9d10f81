package template

import (
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/view"
)

// Component binds the Angular component that a template file belongs to, or the one that a tag selects.
func Component(e *eval.Eval, at eval.Site, tag string) eval.Binding {
	file := at.Unit.Source
	var classes []eval.Def
	if tag == OwnComponent {
		classes = components(e.In(file.Dir(), view.Served(file)), "templateUrl", path.Base(file.Path))
	} else {
		classes = eval.Memo(e.World, selectorKey(tag), func() []eval.Def {
			return components(e.All(view.Served(file)), "selector", tag)
		})
	}
	if classes = eval.Nearest(classes, file); len(classes) == 0 {
		return eval.Is(eval.External)
	}
	return eval.Is(eval.Instance(classes[0]))
}

type selectorKey string

// components returns the classes whose @Component gives a key a name, or a path that ends in it.
func components(files []*eval.File, key, name string) (classes []eval.Def) {
	for _, u := range view.Spelling(files, key+" "+name) {
		for id := range facts.ExprID(len(u.Exprs)) {
			pair := eval.Site{Unit: u, ID: id}
			if pair.Expr().Op != facts.OpPair || pair.Name() != key {
				continue
			}
			class := pair.In()
			for class.ID != 0 && class.Decl().Decorators == 0 {
				class = class.Parent()
			}
			names := strings.FieldsFunc(path.Base(pair.X().Name()), func(r rune) bool { return r == ',' || r == ' ' })
			if class.Kind() == facts.Type && slices.Contains(names, name) {
				classes = append(classes, class)
			}
		}
	}
	return classes
}

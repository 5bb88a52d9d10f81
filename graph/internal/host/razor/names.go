package razor

import (
	"path"
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/view"
)

// global binds a member of the class behind a component, or a type that only _ViewImports or the folder brings in.
func global(e *eval.Eval, at eval.Site, name string, found eval.Binding) eval.Binding {
	file, space := at.Unit.Source, at.Expr().Space
	if path.Ext(file.Path) == ".razor" && space != facts.Types {
		if b := e.Bind(membersIn(e.File(file.Path+".cs"), name), 0); b.Status == eval.Found {
			return b
		}
	}
	if found.Status == eval.Found || !space.Meets(facts.Types) {
		return found
	}
	if path.Base(file.Path) == name+".razor" && e.File(file.Path+".cs") == nil { // ILogger<Create> in Create.razor is the component itself
		return eval.Unsure()
	}
	types := eval.Keep(view.Declared(e.World, at.Language(), name), func(d eval.Def) bool {
		return d.Kind() == facts.Type && d.Parent().Kind() != facts.Type && len(d.TypeParams()) == int(at.Expr().Takes)
	})
	if len(types) == 0 {
		return found
	}
	b := e.Bind(eval.Nearest(types, file)[:1], 0)
	b.Likely = len(eval.Nearest(types, file)) > 1 || space != facts.Types // User in an expression may be the page's own
	if space != facts.Types && slices.Contains([]string{"User", "Context", "Model", "Url", "Html", "Layout", "Request"}, name) {
		return found
	}
	return b
}

// membersIn returns the members of a name that the outer classes of a file declare.
func membersIn(f *eval.File, name string) []eval.Def {
	if f == nil {
		return nil
	}
	return eval.Keep(f.Declared(name), func(d eval.Def) bool {
		return d.Parent().Kind() == facts.Type && d.Parent().Parent().Kind() != facts.Type && !d.Is(facts.Constructor)
	})
}

func member(e *eval.Eval, at eval.Site, receiver *eval.Value, name string, found eval.Binding) eval.Binding {
	of := at.X()
	if of.Expr().IsCall() && of.Name() == Tag && len(of.List()) == 1 { // the parameter of a component
		var defs []eval.Def
		for _, file := range componentFiles(e.World)[of.List()[0].Name()+".razor"] {
			defs = slices.Concat(defs, membersIn(e.File(file), name), membersIn(e.File(file+".cs"), name))
		}
		return e.Bind(defs, 0).Merge(eval.Is(eval.External))
	}
	if found.Status != eval.Found && receiver.Vague() && isLambdaParam(e, of) { // Html.DisplayFor(m => m.Name)
		if b := e.Member(at.In().Site(0), e.ValueOf(e.Bind(membersIn(at.Unit.Source, "Model"), 0)), name, 0); b.Status == eval.Found {
			return b.Guess()
		}
	}
	return found
}

func isLambdaParam(e *eval.Eval, at eval.Site) bool {
	targets := e.Resolve(at).Targets
	return len(targets) == 1 && targets[0].Kind() == facts.Param && targets[0].Parent().Name() == ""
}

type componentsKey struct{}

// componentFiles returns the paths of the components by their base names.
func componentFiles(w *eval.World) map[string][]string {
	return eval.Memo(w, componentsKey{}, func() map[string][]string {
		files := map[string][]string{}
		for _, f := range w.Files() {
			if path.Ext(f.Path) == ".razor" {
				files[path.Base(f.Path)] = append(files[path.Base(f.Path)], f.Path)
			}
		}
		return files
	})
}

package typescript

import (
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/markup"
	"ripple/graph/internal/host/template"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

// inlineTemplate lowers the template in Angular's @Component({ template: `…` }), whose names are members of the class.
func (x *extractor) inlineTemplate(class *lower.Decl, holder syntax.Node) {
	for decorator := range holder.Children() {
		call := decorator.First()
		if decorator.Kind() != "decorator" || call.Field("function").Text() != "Component" {
			continue
		}
		for option := range call.Field("arguments").First().Children() {
			text := option.Field("value")
			if option.Field("key").Text() != "template" || text.Kind() != "string" && text.Kind() != "template_string" {
				continue
			}
			src := strings.Repeat(" ", int(text.Start())) + text.Text() // so that offsets are those of the file
			template.Angular(x.Builder, src, markup.Span{Start: int(text.Start()) + 1, End: len(src) - 1}, func() facts.ExprID { return x.Ref(class) })
		}
	}
}

// isLazyComponent reports whether an import(…) is handed to something that takes its default export:
//
//	lazy(() => import("./Page"))
//	{ path: "/", component: () => import("./Page.vue") }
func isLazyComponent(call syntax.Node) bool {
	loader := call.Parent()
	if loader.Kind() != "arrow_function" {
		return false
	}
	holder := loader.Parent()
	if holder.Kind() == "arguments" {
		callee := holder.Parent().Field("function")
		return holder.Count() == 1 && strings.HasPrefix(callee.Field("property").Or(callee).Text(), "lazy") ||
			lower.OneOf(callee.Text(), " dynamic defineAsyncComponent loadable ")
	}
	return lower.OneOf(holder.Field("key").Text(), " component loadComponent loadChildren ")
}

// Package django describes Django and its REST framework.
package django

import (
	"regexp"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
)

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"Python"},
	When:      "django rest_framework",
	Declares: []link.Rule{
		{Call: patterns, As: link.Route, Name: link.Path(link.Text(""), pattern), Runs: view},
		{Call: patterns, As: link.RouteName, Name: routeName, Runs: view},
		// A project may wrap path in a function of its own.
		{Call: "path re_path url", File: regexp.MustCompile(`urls`), As: link.Route, Name: link.Path(link.Text(""), pattern), Runs: view},
		{Define: "list create retrieve update partial_update destroy", Extends: "*ViewSet", As: link.Route, Name: link.FullName},
		{Define: "handle", Extends: "*BaseCommand", File: regexp.MustCompile(`([^/]+)\.py$`), As: link.Command, Name: link.FileGroup(1)},
	},
	Uses: []link.Rule{
		{Call: "django.urls.reverse django.urls.reverse_lazy", As: link.RouteName, Name: link.Arg(0, "viewname")},
	},
}

const patterns link.Words = "django.urls.path django.urls.re_path django.conf.urls.url django.conf.urls.re_path"

// pattern reads a path, without the anchors that re_path gives it.
func pattern(m link.Match) string { return strings.Trim(link.Arg(0, "route")(m), "^$") }

// routeName reads name="detail", which is "polls:detail" in a file that sets app_name = "polls".
func routeName(m link.Match) string {
	name := link.Keyword("name")(m)
	if apps := m.Def.Unit.Top("app_name"); name != "" && len(apps) > 0 {
		app, _ := m.Text(apps[0].Site(apps[0].Decl().Value))
		return app + ":" + name
	}
	return name
}

// view finds a function, or the class in CartView.as_view().
func view(m link.Match) []eval.Def {
	runs := link.HandlersFrom(1)(m)
	for args := m.Args(); len(args) > 0; args = args[1:] {
		if !args[0].Expr().IsCall() {
			continue
		}
		call := m.At(args[0])
		if call.Word != "as_view" {
			args = append(args, call.Args()...) // login_required(CartView.as_view())
			continue
		}
		for _, class := range m.Resolve(call.Receiver()).Targets {
			if class.Kind() == facts.Type && !class.IsStub() {
				runs = append(runs, class.Def)
			}
		}
	}
	return runs
}

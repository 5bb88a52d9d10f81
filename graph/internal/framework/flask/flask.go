// Package flask describes the names that Flask and FastAPI give to routes. Their paths have the shape that router knows.
package flask

import (
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/link"
)

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"Python"},
	When:      "flask quart fastapi starlette",
	Declares: []link.Rule{
		{Decorator: marks, If: hasPath, As: link.RouteName, Name: link.Join(blueprint, link.Or(link.Keyword("endpoint name"), link.DefName))},
		{Call: "add_url_rule", As: link.RouteName, Finds: addedRule},
	},
	Uses: []link.Rule{{Call: "url_for url_path_for", As: link.RouteName, Name: endpoint}},
}

const marks = link.Verbs + " route api_route"

func hasPath(m link.Match) bool {
	return m.Receiver().ID != 0 && len(m.Args()) > 0 && strings.HasPrefix(link.JoinPath(link.Arg(0, "")(m), "/"), "/") && m.Receiver().Name() != "mock"
}

// blueprint reads the "auth." of a route on Blueprint("auth", __name__).
func blueprint(m link.Match) string {
	if made := m.MadeWith(m.Receiver()); made.Name() == "Blueprint" {
		return link.Arg(0, "name")(m.At(made)) + "."
	}
	return ""
}

func addedRule(m link.Match) []link.Found {
	runs, name := link.HandlersFrom(1)(m), link.Or(link.Arg(1, "endpoint"))(m)
	if view, given := m.Keyword("view_func"); name == "" && given && view.Name() == "as_view" {
		name = link.Arg(0, "name")(m.At(view))
	} else if name == "" && len(runs) > 0 {
		name = runs[len(runs)-1].Name()
	}
	if name == "" {
		name = eval.Hole
	}
	return []link.Found{{Text: blueprint(m) + name, Runs: runs}}
}

// endpoint reads a name, where ".index" stands for one in the blueprint of the view around it.
func endpoint(m link.Match) string {
	name := link.Arg(0, "endpoint name")(m)
	if own, isRelative := strings.CutPrefix(name, "."); isRelative {
		return link.OnFunction(marks, blueprint)(m) + own
	}
	return name
}

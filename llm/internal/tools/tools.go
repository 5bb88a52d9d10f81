// Package tools is the one table of questions that a model, or an agent over MCP, may ask about a change.
//
// Invariant: a tool reads the two snapshots and nothing else, changes nothing, and answers with one page of
// redacted text that says when more follows and when the answer is partial.
package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"ripple/graph"
	"ripple/internal/data/change"
	"ripple/internal/data/text"
	"ripple/llm/internal/chat"
	"ripple/llm/internal/retrieve"
	"ripple/llm/internal/source"
)

// Box holds what the tools read.
type Box struct {
	Change   *change.Change
	Files    *source.Files
	Analysis func() *graph.Analysis
	Index    *retrieve.Index
	// Progress hears of the embedding that a search may set off.
	Progress retrieve.Progress
}

type tool struct {
	name, description string
	// parameters starts with the required one, if there is one.
	parameters []parameter
	run        func(Box, context.Context, arguments) ([]string, error)
}

type parameter struct {
	name, kind, description string
	required                bool
}

func table() []tool {
	symbol := parameter{"symbol", "string", "Name, Type.Name or FILE:LINE", true}
	side := parameter{"side", "string", `"old" for the code before the change`, false}
	query := parameter{"query", "string", "", true}
	depth := parameter{"depth", "integer", "", false}
	return []tool{
		{"definition", "The source of a function, type or other symbol.", []parameter{symbol, side}, Box.definition},
		{"callers", "The call sites of a function.", []parameter{symbol, depth, side}, Box.callers},
		{"callees", "What a function calls.", []parameter{symbol, side}, Box.callees},
		{"references", "Every use of a symbol.", []parameter{symbol, side}, Box.references},
		{"hierarchy", "Supertypes and subtypes, or a method's overrides.", []parameter{symbol, side}, Box.hierarchy},
		{"impact", "The symbols that the change alters, their callers and tests, and what it breaks.",
			[]parameter{{"symbol", "string", "only this one", false}, depth}, Box.impact},
		{"diff", "The changed files, or the hunks of one.", []parameter{{"path", "string", "", false}}, Box.diff},
		{"file_lines", "Numbered lines of a file.",
			[]parameter{{"path", "string", "", true}, {"start_line", "integer", "", false}, {"end_line", "integer", "", false}, side}, Box.fileLines},
		{"search_text", "Lines that hold a text, in any letter case.",
			[]parameter{query, {"path", "string", "only below this path", false}, side}, Box.searchText},
		{"search_code_relevance", "Code related in meaning to a description.", []parameter{query}, Box.searchRelevance},
	}
}

// All describes every tool.
func All() []chat.Tool {
	var all []chat.Tool
	for _, t := range table() {
		properties, required := map[string]any{"page": map[string]any{"type": "integer"}}, []string{}
		for _, p := range t.parameters {
			property := map[string]any{"type": p.kind}
			if p.description != "" {
				property["description"] = p.description
			}
			if properties[p.name] = property; p.required {
				required = append(required, p.name)
			}
		}
		all = append(all, chat.Tool{
			Name: t.name, Description: t.description,
			Schema: map[string]any{"type": "object", "properties": properties, "required": required},
		})
	}
	return all
}

// Call runs a tool with its arguments in JSON, and returns the page that they ask for.
func (b Box) Call(ctx context.Context, name, json string) (string, error) {
	var names []string
	for _, t := range table() {
		if names = append(names, t.name); t.name != name {
			continue
		}
		args, err := t.read(json)
		if err != nil {
			return "", err
		}
		lines, err := t.run(b, ctx, args)
		if err != nil {
			return "", err
		}
		page, err := text.Page(lines, args.number("page", 1))
		return b.Files.Prose(page), err
	}
	return "", fmt.Errorf("no tool named %q; the tools are %s", name, strings.Join(names, ", "))
}

// arguments are a call's. A number may come as a string, as small models write it.
type arguments struct{ gjson.Result }

func (t tool) read(json string) (arguments, error) {
	args := arguments{gjson.Parse(json)}
	if strings.TrimSpace(json) != "" && (!gjson.Valid(json) || !args.IsObject() && args.Type != gjson.Null) {
		return args, errors.New("the arguments are not a JSON object; send them again")
	}
	if i := slices.IndexFunc(t.parameters, func(p parameter) bool { return p.required && args.text(p.name) == "" }); i >= 0 {
		return args, fmt.Errorf("%s needs the argument %q", t.name, t.parameters[i].name)
	}
	return args, nil
}

func (a arguments) text(name string) string { return strings.TrimSpace(a.Get(name).String()) }

func (a arguments) number(name string, fallback int) int {
	const most = 1 << 30
	if n := a.Get(name).Int(); n > 0 {
		return int(min(n, most))
	}
	return fallback
}

func (a arguments) side() change.Side {
	if strings.EqualFold(a.text("side"), string(change.Old)) {
		return change.Old
	}
	return change.New
}

// Describe words a call for the user, as a command line.
func Describe(call chat.Call) string {
	words := []string{call.Name}
	gjson.Parse(call.Arguments).ForEach(func(key, value gjson.Result) bool {
		if slices.Contains([]string{"symbol", "query", "path"}, key.Str) {
			words = append(words, value.String())
		} else {
			words = append(words, key.Str+"="+value.String())
		}
		return true
	})
	return excerpt(strings.Join(words, " "))
}

// Package program describes the programs that a language starts by itself: main functions and scripts.
package program

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
)

// Framework holds the rows.
var Framework = &link.Framework{
	Declares: []link.Rule{
		{Define: "main", If: isMain, As: link.Main, Name: link.Text("main")},
		{Top: true, If: isScript, As: link.Main, Name: link.Text("main")},
	},
}

func isMain(m link.Match) bool {
	d := m.Def
	switch {
	case d.Kind() != facts.Function, d.Language().Rules.Dynamic: // where a file runs from its top, main is only a name
		return false
	case d.Language().Name == "Go":
		return m.Word == "main" && !m.Class().Ok() && d.Unit.String(d.Unit.Package) == "main"
	}
	return !m.Class().Ok() || d.Is(facts.Static)
}

func isScript(m link.Match) bool {
	u := m.Def.Unit
	if !u.Source.Language.Rules.Dynamic {
		return false
	}
	hasMainBlock := slices.ContainsFunc(u.Regions, func(r facts.Region) bool { return r.Kind&facts.MainBlock != 0 })
	if hasMainBlock || strings.HasPrefix(path.Base(u.Source.Path), "__main__.") {
		return true
	}
	content, _ := u.Source.Read(nil)
	return bytes.HasPrefix(content, []byte("#!"))
}

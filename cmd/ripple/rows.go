package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"ripple/internal/data/symbol"
	"ripple/internal/data/text"
)

// printRow prints a name and its place, indented to a depth, with whichever notes are not empty.
func printRow(out io.Writer, depth int, name, file string, line int, notes ...string) {
	row := fmt.Sprintf("%s%s  %s:%d", strings.Repeat("  ", depth), name, file, line)
	if notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" }); len(notes) > 0 {
		row += "  (" + strings.Join(notes, ", ") + ")"
	}
	fmt.Fprintln(out, text.Line(row))
}

// edgeNotes says what sets a use apart from an exact call in product code.
func edgeNotes(e symbol.Edge) (notes []string) {
	if e.Confidence != symbol.Exact {
		notes = append(notes, string(e.Confidence))
	}
	if e.Via != "" {
		notes = append(notes, "via "+e.Via)
	}
	switch {
	case e.Write:
		notes = append(notes, "writes")
	case e.Relation == symbol.References && e.Via != "":
		// fetch("/api/cart") runs the handler, so "via GET /api/cart" says it all.
	case e.Relation == symbol.References && (e.To.Kind == symbol.Function || e.To.Kind == symbol.Method):
		notes = append(notes, "used as a value")
	case e.Relation != symbol.Calls && e.Relation != symbol.References:
		notes = append(notes, string(e.Relation))
	}
	if e.From.Test {
		notes = append(notes, "test")
	}
	return notes
}

// printTree prints callers under the calls that they lead to, and those that are only possible last.
func printTree(out io.Writer, indent int, callers []symbol.Caller) {
	children := map[int][]int{}
	for _, possible := range []bool{false, true} {
		for i, c := range callers {
			if (c.Confidence == symbol.Possible) == possible {
				children[c.Parent] = append(children[c.Parent], i)
			}
		}
	}
	var visit func(parent int)
	visit = func(parent int) {
		for _, i := range children[parent] {
			c := callers[i]
			printRow(out, indent+c.Depth, c.From.Name, c.Path(), c.Line, edgeNotes(c.Edge)...)
			visit(i)
		}
	}
	visit(-1)
}

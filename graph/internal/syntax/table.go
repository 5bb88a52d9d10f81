package syntax

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"unsafe"
)

// minTable is the size in bytes from which a table is left out.
const minTable = 400

// tables finds the runs of lines that hold only the numbers of a literal, outside some sorted spans.
// They name nothing, and in generated code they are much of all that there is to parse.
func tables(src []byte, skip []Span) (found []Span) {
	for at := 0; ; {
		brace := bytes.Index(src[at:], []byte("{\n"))
		if brace < 0 {
			return found
		}
		at += brace + 2
		start := at
		for size := row(src[at:]); size > 0; size = row(src[at:]) {
			at += size
		}
		table := Span{uint32(start), uint32(at)}
		if at-start >= minTable && !slices.ContainsFunc(skip, func(s Span) bool { return s.Start <= table.End && table.Start <= s.End }) {
			found = append(found, table)
		}
	}
}

// row returns the length of the line that src starts with, if that holds only numbers in balanced braces and ends in a comma.
func row(src []byte) int {
	depth, inNumber := 0, false
	for i, c := range src {
		switch {
		case '0' <= c && c <= '9':
			inNumber = true
		case inNumber && ('a' <= c|0x20 && c|0x20 <= 'f' || c == 'x'):
		case c == '\n' && depth == 0 && i > 0 && src[i-1] == ',':
			return i + 1
		case c == '{':
			depth, inNumber = depth+1, false
		case c == '}' && depth > 0:
			depth, inNumber = depth-1, false
		case c == ' ', c == '\t', c == ',', c == ':', c == '-':
			inNumber = false
		default:
			return 0
		}
	}
	return 0
}

// TableTokens yields the tokens of one of a tree's Tables, but for the commas.
func (t *Tree) TableTokens(table Span) iter.Seq[string] {
	return func(yield func(string) bool) {
		src := t.Source[table.Start:table.End]
		isNumber := func(c byte) bool { return c >= '0' && c != ':' && c < '{' }
		for at := 0; at < len(src); {
			start := at
			for at++; isNumber(src[start]) && at < len(src) && isNumber(src[at]); {
				at++
			}
			if src[start] > ' ' && src[start] != ',' && !yield(unsafe.String(&src[start], at-start)) {
				return
			}
		}
	}
}

// MayBeInTable reports whether a node is of a kind that a table could hold: numbers alone, or anything in braces.
func (n Node) MayBeInTable() bool {
	if !n.tree.grammar.Tables {
		return false
	}
	text := n.Text()
	isForeign := func(r rune) bool { return !strings.ContainsRune("0123456789abcdefABCDEFx:- ", r) }
	return strings.HasPrefix(text, "{") || !strings.ContainsFunc(text, isForeign)
}

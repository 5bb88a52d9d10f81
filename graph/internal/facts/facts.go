// Package facts describes one source file in terms that every language shares.
//
// Invariant: a File is computed from the file's bytes and its grammar, and is never changed afterwards.
// It holds no path and nothing from another file, so base, head and the cache can all share one copy.
// Its tables hold no pointers: they are saved as they lie, and cost the garbage collector nothing.
package facts

import (
	"slices"
	"sort"
)

// Str is an interned string of a File. Zero is "".
type Str int32

// List is a list of declarations or of expressions in a File. Zero is empty.
type List int32

// File holds the facts of one file. Slot 0 of Decls stands for the file itself, and slot 0 of Exprs for nothing.
type File struct {
	Header
	Decls []Decl
	Exprs []Expr
	// Literals is sorted by expression.
	Literals []Literal
	// ByName lists the declarations that other code can name, sorted by name and then by position.
	ByName []DeclID
	// Regions lists the guards, and the other ranges that the checks must know about.
	Regions []Region
	// Dropped lists the words of the code that may be uses, and for which there is no other fact.
	Dropped []Word
	// Lines holds the offset at which each line starts.
	Lines []uint32
	// Lists holds each list as its length and then its items.
	Lists []int32
	// Text holds the strings end to end, and Ends where each one stops.
	Text string
	Ends []uint32
}

// Word is a name at an offset.
type Word struct {
	Name Str
	Pos  uint32
}

// Header is what holds for a whole file.
type Header struct {
	// Package is the package or namespace that the file says it is in.
	Package Str
	// Condition is the build constraint under which the file counts, in its language's notation.
	Condition Str
	// Errors counts the places that the grammar could not read. What they declare or use may be absent.
	Errors int32
	// Open is not 0 when code in the file makes top-level names in ways that cannot be read.
	Open int32
	// Interpreted is true when no compiler checks the file before it runs.
	Interpreted bool
}

// String returns the text of s.
func (f *File) String(s Str) string {
	if s == 0 {
		return ""
	}
	return f.Text[f.Ends[s-1]:f.Ends[s]]
}

// DeclList returns the declarations of a list.
func (f *File) DeclList(l List) []DeclID { return cast[DeclID](f.items(l)) }

// ExprList returns the expressions of a list.
func (f *File) ExprList(l List) []ExprID { return cast[ExprID](f.items(l)) }

func (f *File) items(l List) []int32 { return f.Lists[l+1 : int32(l)+1+f.Lists[l]] }

// Named returns the declarations of ByName that have this name.
func (f *File) Named(name string) []DeclID {
	nameAt := func(i int) string { return f.String(f.Decls[f.ByName[i]].Name) }
	from := sort.Search(len(f.ByName), func(i int) bool { return nameAt(i) >= name })
	to := from
	for to < len(f.ByName) && nameAt(to) == name {
		to++
	}
	return f.ByName[from:to]
}

// Position returns the line and the byte column of an offset, both from 1.
func (f *File) Position(offset uint32) (line, column int) {
	line, starts := slices.BinarySearch(f.Lines, offset)
	if starts {
		line++
	}
	return line, int(offset-f.Lines[line-1]) + 1
}

// Line returns the line of an offset, from 1.
func (f *File) Line(offset uint32) int {
	line, _ := f.Position(offset)
	return line
}

// Listed returns id if it is [Listed], else the nearest listed declaration around it, else 0.
func (f *File) Listed(id DeclID) DeclID {
	for id != 0 && !f.Decls[id].Is(Listed) {
		id = f.Decls[id].Parent
	}
	return id
}

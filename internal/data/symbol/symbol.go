// Package symbol holds the values that the graph answers with.
//
// Invariant: they are plain, comparable data that point at source by path and line, so that they can be
// shown, saved and handed back to the graph of the same snapshot without holding any of its state.
package symbol

import "strings"

// Kind is what a symbol declares.
type Kind string

// The kinds of symbol. Code outside every definition belongs to its File.
const (
	Function Kind = "function"
	Method   Kind = "method"
	Type     Kind = "type"
	Field    Kind = "field"
	Constant Kind = "constant"
	Variable Kind = "variable"
	File     Kind = "file"
	// Link is a name that a framework declares, such as a route.
	Link Kind = "link"
)

// Symbol is one definition in a snapshot.
type Symbol struct {
	// Name is "Func" or "Type.Method". A test that a string names, or a File, has that string or path.
	Name string
	Kind Kind
	File string
	// Line is the line of the name token; Start and End span the whole definition, without its doc comment.
	Line, Start, End int
	// Signature is the definition's head on one line, as written.
	Signature string
	// Test is true for test code: tests themselves, and the helpers in their files.
	Test bool
	// TestCase is true for what a test runner runs by name.
	TestCase bool
	// Public is true when code outside the repository could use it.
	Public bool
	// Offset is the byte offset of the name token, which tells apart the definitions of one file.
	Offset int
}

// Confidence says how an edge was found.
type Confidence string

// The confidences, strongest first.
const (
	Exact    Confidence = "exact"    // bound through scopes, imports and types
	Likely   Confidence = "likely"   // inferred
	Possible Confidence = "possible" // the name alone
)

// Relation is the kind of an edge.
type Relation string

// The relations between places in code.
const (
	Calls      Relation = "calls"
	References Relation = "references"
	Imports    Relation = "imports"
	Inherits   Relation = "inherits"
	Implements Relation = "implements"
	Contains   Relation = "contains"
)

// Edge is one use of a definition.
type Edge struct {
	Relation Relation
	// File, Line and Column (in bytes, from 1) place the name token of the use; Name is that token.
	File         string
	Line, Column int
	Name         string
	// From is the nearest named definition around the use, and To is what the use names.
	From, To   Symbol
	Confidence Confidence
	// Via is the interface or base method that a dynamic call goes through, or "".
	Via string
	// Write is true when the use assigns to a field or variable.
	Write bool
	// Repo names the other repository that File and From lie in, or is "".
	Repo string
}

// Path returns the file of the use as a user would open it.
func (e Edge) Path() string { return PathIn(e.Repo, e.File) }

// PathIn returns the path of a file in another repository, or in this one if repo is "".
func PathIn(repo, file string) string {
	if repo == "" {
		return file
	}
	return strings.TrimRight(repo, `/\`) + "/" + file
}

// Caller is an edge on the way from some code to the symbol that was asked about.
type Caller struct {
	Edge
	// Depth is 1 for a direct use.
	Depth int
	// Parent is the index, in the same list, of the use one step nearer to the symbol; -1 at depth 1.
	Parent int
}

// Reach lists the uses that lead to a symbol: one entry a site, at its least depth, nearest first.
type Reach struct {
	Callers []Caller
	// Unread lists the places that may use the symbol too. There are "no callers" only when both lists are empty.
	Unread []Unread
	// Callback says how a framework reaches a function that no code of the product surely calls, or is "".
	Callback string
	// Partial is true when a budget cut the answer short.
	Partial bool
}

// Relative is a type or method related to another by inheritance.
type Relative struct {
	Symbol
	// Relation is Inherits or Implements.
	Relation Relation
	// Depth is 1 for a direct supertype or subtype.
	Depth int
}

// Hierarchy lists a type's supertypes and subtypes, or what a method overrides and what overrides it.
type Hierarchy struct {
	Supers, Subs []Relative
}

// Package link finds the names that hold an application together and that no compiler checks, such as routes.
//
// A [Framework] is rows that say which calls, decorators, fields and functions declare or use a name in a [Namespace].
// Each declaration becomes a [Link], which is an [eval.Def] of the kind [facts.Link]. So queries, the radius and the
// checks take one type of node, and what works for a function works for a link:
//
//   - query.Uses of a link gives the uses whose names match it;
//   - query.Uses of a function includes the uses of the links that run it, so a request counts as a caller of its handler;
//   - changed.Set.Links pairs the links of base and head by [Name.Key], and a use that loses its link is a break;
//   - a use in [Definition] names a definition by a string or a symbol, and is its caller;
//   - a link that runs something, in a namespace with an EntryKind, is an entry point.
//
// To add a framework, write framework/NAME and list it in graph/frameworks.go. framework/django is a short example.
// To add a kind of name, declare a Namespace: here if several frameworks share it, else beside its rows.
//
// Invariants: links are computed for a snapshot, above the evaluator, and are never cached by blob, since a name may be
// folded from other files. Test code uses links but declares none. This package names no framework.
package link

import (
	"hash/crc32"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// Name is a name in a namespace. Its text has an [eval.Hole] for each part that is known only at run time.
type Name struct {
	Namespace *Namespace
	Text      string
}

// Link is one declaration of a name.
type Link struct {
	// Def is the link as a node of the graph.
	eval.Def
	Declares Name
	// Runs lists what the framework runs for it, middleware first: functions, lambdas, classes, or a file's top level.
	Runs []eval.Def
	// Registered is true if code hands Runs to the framework, and false if they are marked or named as its own.
	Registered bool
	// Optional is true if the name need not be given a value, as a variable that is read with a default.
	Optional bool
}

// Use is one place that asks for a name.
type Use struct {
	Name
	// Site is the expression that has the name. Its ID is 0 in a file that is read as text.
	Site eval.Site
	// Pos is the offset to point at.
	Pos uint32
	// Names lists what a use in [Definition] names.
	Names []eval.Def
	// Unsure makes its loss a warning, and Optional no fault at all.
	Unsure, Optional bool
	inert            bool
}

// IsInert reports whether the use only spells a name, and runs nothing: a view that redirects to another does not
// call it. A test that asks for a route's path is taken to request it.
func (u *Use) IsInert() bool {
	isMock := u.inert && u.Namespace == Definition
	return isMock || (u.inert || u.Namespace.Inert) && !u.Site.In().IsTest()
}

// Key is the same for two spellings of one name, such as /carts/{id} and /carts/:pk.
func (n Name) Key() string {
	if n.Namespace.Normalise != nil {
		return n.Namespace.Name + " " + n.Namespace.Normalise(n.Text)
	}
	return n.Namespace.Name + " " + n.Text
}

// Label returns the name as users see it.
func (n Name) Label() string {
	return strings.TrimSpace(n.Namespace.Prefix + strings.ReplaceAll(n.Text, eval.Hole, "{…}"))
}

// Serves reports whether a use asks for this link. Another link may fit it better: see [Index.Resolve].
func (l *Link) Serves(use Name) bool { return l.Fit(use) > 0 }

// Fit tells how well the link fits a use: 0 if not at all, and more for a better fit.
func (l *Link) Fit(use Name) int {
	in := l.Declares.Namespace
	switch {
	case in != use.Namespace, l.Declares.Text == eval.Hole, use.Text == eval.Hole:
		return 0
	case in.Fit != nil:
		return in.Fit(l.Declares.Text, use.Text)
	case in.Matches != nil && in.Matches(l.Declares.Text, use.Text), in.Matches == nil && l.Declares.Key() == use.Key():
		return 1
	}
	return 0
}

// MayServe reports whether the link would serve a use if the parts of its name that cannot be read were right.
// A route that a loop makes as "/admin/" + kind may serve /admin/users, but not /users.
func (l *Link) MayServe(use Name) bool {
	declared, used := l.Declares.Text, use.Text
	if !strings.Contains(declared, eval.Hole) || l.Declares.Namespace != use.Namespace {
		return false
	}
	if literal := use.Namespace.Literal; literal != nil {
		declared, used = literal(declared), literal(used)
	}
	parts := strings.Split(declared, eval.Hole)
	rest, fits := strings.CutPrefix(used, parts[0])
	for _, part := range parts[1:] {
		_, after, found := strings.Cut(rest, part)
		rest, fits = after, fits && found
	}
	return fits && strings.HasSuffix(used, parts[len(parts)-1])
}

// IsEntry reports whether the program is entered through the link.
func (l *Link) IsEntry() bool {
	return l.Declares.Namespace.EntryKind != "" && len(l.Runs) > 0 && l.Declares.Text != eval.Hole
}

// Line returns the line that declares the link.
func (l *Link) Line() int { return l.Unit.Line(l.Decl().Pos) }

// Reaches reports whether the link runs d itself, or an inline handler that holds a reference.
func (l *Link) Reaches(d eval.Def, at eval.Site) bool {
	return slices.ContainsFunc(l.Runs, func(run eval.Def) bool {
		inline := !run.Is(facts.Listed)
		return run.Same(d) || inline && at.In().Within(run)
	})
}

// node returns a definition for a name that a file declares at an offset.
// Facts are shared and frozen, so it gets a unit of its own, which has the file's lines and nothing else.
func node(u *eval.Unit, name Name, pos uint32) eval.Def {
	label := name.Label()
	decl := facts.Decl{
		Kind: facts.Link, Flags: facts.Listed, Name: 1, Pos: pos, Start: pos, Body: pos, End: pos + 1,
		SigHash: crc32.ChecksumIEEE([]byte(name.Key())),
	}
	file := &facts.File{
		Decls: []facts.Decl{{End: u.Decls[0].End}, decl}, Exprs: make([]facts.Expr, 1), Lists: []int32{0},
		Lines: u.Lines, Text: label, Ends: []uint32{0, uint32(len(label))},
	}
	return eval.Def{Unit: &eval.Unit{File: file, Source: u.Source}, ID: 1}
}

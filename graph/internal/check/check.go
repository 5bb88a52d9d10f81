// Package check finds what a change breaks, with no model and no build. A check is one file and one entry in [rules].
//
// Invariant: a break has exact evidence on both sides. The base served the use, or the change itself wrote it,
// and a cleanly parsed head provably cannot serve it. Doubt makes it a warning, and more doubt makes it nothing.
package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/graph/internal/radius"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

// The names of the rules that can prove a break.
const (
	danglingReference = "dangling-reference"
	callMismatch      = "call-mismatch"
	missingMethod     = "missing-method"
)

// rule is one check.
type rule struct {
	name string
	// breaks is true if it can prove a break. Such a rule needs no radius.
	breaks bool
	run    func(*pass) error
}

func rules() []rule {
	return []rule{
		{danglingReference, true, findDangling},
		{danglingReference, true, findDanglingImports},
		{callMismatch, true, findMismatches},
		{missingMethod, true, findMissingMethods},
		{"string-mention", false, findMentions},
		{"untested-change", false, findUntested},
		{"removed-public-name", false, findRemovedPublic},
		{"no-caller", false, findOrphans},
	}
}

// Scope is the part of a change to check.
type Scope struct {
	*changed.Set
	Symbols []changed.Symbol
	// Edited lists the files whose imports and lost calls are checked too.
	Edited []*changed.File
	// Reach holds what each symbol reaches, and Depth how far its callers go. Only [All] reads them.
	Reach []*radius.Reach
	Depth int
}

// pass is one run of the rules. It belongs to one goroutine.
type pass struct {
	Scope
	ctx        context.Context
	base, head *eval.Eval
	rule       string
	found      []impact.Check
	// probable lists the checks that would be breaks but for an inference.
	probable   []probable
	reflective func() bool
	sources    map[*eval.File][]string
}

// All runs every rule. Breaks come first, and then the order is that of the places.
func All(ctx context.Context, scope Scope) ([]impact.Check, error) { return run(ctx, scope, rules()) }

// Breaks runs only the rules that can prove a break, and returns only the breaks.
func Breaks(ctx context.Context, scope Scope) ([]impact.Check, error) {
	found, err := run(ctx, scope, slices.DeleteFunc(rules(), func(r rule) bool { return !r.breaks }))
	return slices.DeleteFunc(found, func(c impact.Check) bool { return c.Level != impact.Break }), err
}

func newPass(ctx context.Context, scope Scope) *pass {
	p := &pass{Scope: scope, ctx: ctx, base: scope.Base.NewEval(), head: scope.Head.NewEval(), sources: map[*eval.File][]string{}}
	p.reflective = sync.OnceValue(p.addsReflection)
	return p
}

func run(ctx context.Context, scope Scope, rules []rule) ([]impact.Check, error) {
	p := newPass(ctx, scope)
	for _, r := range rules {
		p.rule = r.name
		if err := r.run(p); err != nil {
			return nil, err
		}
		p.confirm()
	}
	return Sort(p.found), ctx.Err()
}

// Sort orders checks, breaks first, and keeps one of those that say the same of one line.
func Sort(checks []impact.Check) []impact.Check {
	slices.SortStableFunc(checks, func(a, b impact.Check) int {
		return cmp.Or(cmp.Compare(a.Level, b.Level), cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Rule, b.Rule))
	})
	seen := map[impact.Check]bool{}
	return slices.DeleteFunc(checks, func(c impact.Check) bool {
		key := impact.Check{Rule: c.Rule, Place: c.Place, Symbol: c.Symbol}
		defer func() { seen[key] = true }()
		return seen[key]
	})
}

// report adds a check of the running rule. It is a break if sure is true.
func (p *pass) report(sure bool, at impact.Place, cause changed.Symbol, format string, args ...any) {
	c := impact.Check{Rule: p.rule, Level: impact.Warning, Place: at, Message: fmt.Sprintf(format, args...)}
	if sure {
		c.Level = impact.Break
	}
	c.Cause, c.Symbol = placeOf(cause.Def(), cause.Side()), query.Name(cmp.Or(cause.Before, cause.After))
	p.found = append(p.found, c)
}

// probable is a check that rests on an inferred type, and the symbol that it is about.
type probable struct {
	impact.Check
	cause changed.Symbol
}

// prove adds a check whose evidence is whole. It is a break if that is exact, and else awaits [pass.confirm].
func (p *pass) prove(exact bool, at impact.Place, cause changed.Symbol, format string, args ...any) {
	if p.report(exact, at, cause, format, args...); !exact {
		last := len(p.found) - 1
		p.found, p.probable = p.found[:last], append(p.probable, probable{p.found[last], cause})
	}
}

// confirm makes a probable check a break if a second sign rules a wrong inference out: its cause provably breaks
// another place, or has a name of several words that nothing else in the repository bears.
func (p *pass) confirm() {
	confirmed := map[impact.Place]bool{}
	for _, c := range p.found {
		if c.Level == impact.Break {
			confirmed[c.Cause] = true
		}
	}
	for _, c := range p.probable {
		if _, known := confirmed[c.Cause]; !known {
			confirmed[c.Cause] = c.cause.Before.Ok() && distinctive(c.cause.Before.Name()) && !p.hasNamesake(c.cause)
		}
		if confirmed[c.Cause] {
			c.Level = impact.Break
		}
		p.found = append(p.found, c.Check)
	}
	p.probable = nil
}

func placeOf(d eval.Def, side change.Side) impact.Place {
	return impact.Place{File: d.Unit.Source.Path, Line: d.Unit.Line(d.Decl().Pos), Side: side}
}

// placeAt returns the place of a reference in the head.
func placeAt(at eval.Site) impact.Place {
	return impact.Place{File: at.Unit.Source.Path, Line: at.Unit.Line(at.Expr().Pos), Side: change.New}
}

func spell(at impact.Place) string { return fmt.Sprintf("%s:%d", at.File, at.Line) }

// lines returns the text of a file of either side.
func (p *pass) lines(f *eval.File) []string {
	if p.sources[f] == nil {
		content, _ := f.Read(nil)
		p.sources[f] = strings.Split(string(content), "\n")
	}
	return p.sources[f]
}

// excerpt returns a range of a file's lines, as far as it has them.
func (p *pass) excerpt(f *eval.File, first, last int) string {
	lines := p.lines(f)
	return strings.Join(lines[min(max(first-1, 0), len(lines)):min(max(last, 0), len(lines))], "\n")
}

// symbols returns the changed symbols for which keep is true.
func (p *pass) symbols(keep func(changed.Symbol) bool) []changed.Symbol {
	return slices.DeleteFunc(slices.Clone(p.Symbols), func(s changed.Symbol) bool { return !keep(s) })
}

// fate says what became of a symbol that is no longer where it was.
func fate(s changed.Symbol) string {
	name := query.Name(s.Before)
	switch {
	case s.Before.Kind() == facts.Alias:
		return s.Before.Unit.Source.Path + " no longer exports " + name
	case !s.After.Ok():
		return name + " was deleted"
	case s.Before.ID == 0:
		return name + " was moved to " + query.Name(s.After)
	case name != query.Name(s.After):
		return name + " was renamed to " + query.Name(s.After)
	case s.Relocated():
		return name + " was moved to " + s.After.Unit.Source.Path
	case restricted(s):
		return name + " was made private"
	}
	return name + " is no longer exported"
}

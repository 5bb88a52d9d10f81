// Package check finds what a change breaks, with no model and no build.
//
// A check is one [check] value in a file of its own, and one line in [checks]. It returns [evidence], with a named
// [doubt] for each reason that the evidence may mislead. Only [pass.setLevels] decides between a break and a warning.
//
// Invariant: a break has exact evidence on both sides. The use resolved in the base, or the change itself wrote it,
// and it provably fails in a cleanly parsed head. No check knows a language: it asks the facts, or [eval.Checks].
package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/radius"
	"ripple/graph/internal/shape"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

// checks lists every check, in the order in which they run.
var checks = []check{
	danglingReference,
	callMismatch,
	missingMethod,
	changedKind,
	shiftedArgument,
	missingAwait,
	missingImport,
	reboundCall,
	unwrittenField,
	missingCase,
	lostGuard,
	ignoredParameter,
	stringMention,
	untestedChange,
	removedPublicName,
	noCaller,
}

// check is one kind of fault to look for.
type check struct {
	// name is the rule in the output, and help its row in docs/impact.md.
	name, help string
	// canBreak is true if evidence with no doubt is a break. Such a check must not read Scope.Reach.
	canBreak bool
	// ofIntent is true if it looks for code that compiles and does not do what its author meant. Such a check
	// reads only the files that people write, and keeps quiet about a line that an earlier check has reported.
	ofIntent bool
	run      func(*pass) ([]evidence, error)
}

// evidence is one fault that a check found.
type evidence struct {
	// at is the place to fix, and cause the changed symbol that is to blame.
	at    impact.Place
	cause changed.Symbol
	// causeAt is the changed line that is to blame, if that is not the declaration of cause.
	causeAt impact.Place
	// subject names what is to blame, if that is no symbol.
	subject string
	message string
	doubts  doubts
	// use is the reference that fails, if the fault is one.
	use eval.Site
}

// newEvidence returns a list of one, so that a check can return it or append it alike.
func newEvidence(at impact.Place, cause changed.Symbol, d doubts, format string, args ...any) []evidence {
	return []evidence{{at: at, cause: cause, causeAt: placeOf(cause.Def(), cause.Side()), message: fmt.Sprintf(format, args...), doubts: d}}
}

// failingUse is like [newEvidence], for a reference in the head.
func failingUse(use eval.Site, cause changed.Symbol, d doubts, format string, args ...any) []evidence {
	found := newEvidence(placeAt(use), cause, d, format, args...)
	found[0].use = use
	return found
}

// Scope is the part of a change to check.
type Scope struct {
	*changed.Set
	Symbols []changed.Symbol
	// Edited lists the files whose imports and deleted calls are checked too.
	Edited []*changed.File
	// Reach holds what each symbol reaches, and Depth how far its callers go. Only [All] reads them.
	Reach []*radius.Reach
	Depth int
}

// pass is one run of the checks. It belongs to one goroutine.
type pass struct {
	Scope
	ctx        context.Context
	base, head *eval.Eval
	// newReflection returns the languages in which the change adds code that makes members by name.
	newReflection func() []*eval.Language
	// unreadStrings returns the strings that the change adds where no link is read.
	unreadStrings func() []string
	// confirmed tells, by its place, whether a cause is known to break something.
	confirmed map[impact.Place]bool
	// parsed holds the files whose syntax has been asked for.
	parsed map[*eval.File]*shape.File
}

func newPass(ctx context.Context, scope Scope) *pass {
	p := &pass{Scope: scope, ctx: ctx, base: scope.Base.NewEval(), head: scope.Head.NewEval(), confirmed: map[impact.Place]bool{}}
	p.parsed = map[*eval.File]*shape.File{}
	p.newReflection = sync.OnceValue(p.findNewReflection)
	p.unreadStrings = sync.OnceValue(p.findUnreadStrings)
	return p
}

// All runs every check. Breaks come first, and then the order is that of the places.
func All(ctx context.Context, scope Scope) ([]impact.Check, error) { return run(ctx, scope, checks) }

// Breaks runs only the checks that can prove a break, and returns only the breaks.
func Breaks(ctx context.Context, scope Scope) ([]impact.Check, error) {
	found, err := run(ctx, scope, slices.DeleteFunc(slices.Clone(checks), func(c check) bool { return !c.canBreak }))
	return slices.DeleteFunc(found, func(c impact.Check) bool { return c.Level != impact.Break }), err
}

// Only runs the checks that have some names. untested-change finds nothing without Scope.Reach.
func Only(ctx context.Context, scope Scope, rules []string) ([]impact.Check, error) {
	return run(ctx, scope, slices.DeleteFunc(slices.Clone(checks), func(c check) bool { return !slices.Contains(rules, c.name) }))
}

// OfUses runs the checks that can prove a break, for the sake of another repository's code. It leaves out the evidence
// that rests on a mere name or on a file's path, which that repository may have for ends of its own.
func OfUses(ctx context.Context, scope Scope) ([]impact.Check, error) {
	isNamesake := func(e evidence) bool {
		isLink := e.cause.Def().Ok() && e.cause.Def().Kind() == facts.Link
		return e.subject != "" || !isLink && slices.Contains(e.doubts, doubtByName)
	}
	var narrowed []check
	for _, c := range checks {
		if find := c.run; c.canBreak {
			c.run = func(p *pass) ([]evidence, error) {
				found, err := find(p)
				return slices.DeleteFunc(found, isNamesake), err
			}
			narrowed = append(narrowed, c)
		}
	}
	return run(ctx, scope, narrowed)
}

func run(ctx context.Context, scope Scope, checks []check) (all []impact.Check, err error) {
	p := newPass(ctx, scope)
	byHand := *p
	byHand.Scope = scope.narrowed(slices.DeleteFunc(slices.Clone(scope.Edited), isToolMade))
	for _, c := range checks {
		runner := p
		if c.ofIntent {
			runner = &byHand
		}
		found, err := runner.runContained(c)
		if err != nil {
			return nil, err
		}
		found = slices.DeleteFunc(found, func(e evidence) bool {
			isReported := c.ofIntent && slices.ContainsFunc(all, func(earlier impact.Check) bool { return earlier.Place == e.at })
			return isReported || p.isNoise(c, e)
		})
		all = append(all, p.setLevels(c, found)...)
	}
	return Sort(withoutResolvedMentions(all)), ctx.Err()
}

// isNoise reports whether evidence asks nothing of the author. A build will make a file that git now ignores, and
// nobody tests, tidies or renames by hand in generated code or in a migration.
func (p *pass) isNoise(c check, e evidence) bool {
	if c.canBreak { // a break in a minified bundle still counts, but a guess about one does not
		f := p.File(e.at.File, e.at.Side)
		isIdleGuess := len(e.doubts) > 0 && f != nil && f.IsMadeByTool() && e.causeAt.File == e.at.File
		return isIdleGuess || slices.Contains(e.doubts, doubtIgnoredFile)
	}
	return slices.ContainsFunc([]impact.Place{e.at, e.causeAt}, func(at impact.Place) bool {
		f := p.File(at.File, at.Side)
		return changed.IsMigration(at.File) || f != nil && f.IsMadeByTool()
	})
}

// Rules lists the names of the checks.
func Rules() (names []string) {
	for _, c := range checks {
		names = append(names, c.name)
	}
	return names
}

// WellRead returns the edited files whose links can be compared: those in which the head has no new error.
func WellRead(ctx context.Context, scope Scope) []*changed.File {
	return slices.DeleteFunc(slices.Clone(scope.Edited), newPass(ctx, scope).isMisread)
}

// Sort orders checks, breaks first, and keeps one of those that say the same of one line.
func Sort(checks []impact.Check) []impact.Check {
	slices.SortStableFunc(checks, func(a, b impact.Check) int {
		return cmp.Or(cmp.Compare(a.Level, b.Level), cmp.Compare(a.Repo, b.Repo), cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Rule, b.Rule))
	})
	seen := map[impact.Check]bool{}
	return slices.DeleteFunc(checks, func(c impact.Check) bool {
		key := impact.Check{Rule: c.Rule, Place: c.Place, Symbol: c.Symbol, Repo: c.Repo}
		isRepeat := seen[key]
		seen[key] = true
		return isRepeat
	})
}

// symbols returns the changed symbols for which keep is true.
func (p *pass) symbols(keep func(changed.Symbol) bool) []changed.Symbol {
	return slices.DeleteFunc(slices.Clone(p.Symbols), func(s changed.Symbol) bool { return !keep(s) })
}

func placeOf(d eval.Def, side change.Side) impact.Place {
	return impact.Place{File: d.Unit.Source.Path, Line: d.Unit.Line(d.Decl().Pos), Side: side}
}

// placeAt returns the place of a reference in the head.
func placeAt(at eval.Site) impact.Place {
	return impact.Place{File: at.Unit.Source.Path, Line: at.Unit.Line(at.Expr().Pos), Side: change.New}
}

func fileAndLine(at impact.Place) string { return fmt.Sprintf("%s:%d", at.File, at.Line) }

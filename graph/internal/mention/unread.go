package mention

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/symbol"
)

// strength says how well a place that spells a name fits a definition.
type strength uint8

const (
	unrelated strength = iota // prose, or a name that cannot be the definition's
	weak                      // a common word, used as the definition would be
	strong                    // an unusual name, or one beside that of its type or module
)

// fewWeak is the number of weak places above which the word is evidently too common to tell anything, as get and id are.
const fewWeak = 8

type place struct {
	symbol.Unread
	strength strength
}

// subject is a definition, by one of the names under which it is used.
type subject struct {
	eval.Def
	name string
	// scopes are the names that may stand before it: its type's, or its module's and its folder's.
	scopes   []string
	isMember bool
}

func subjectOf(d eval.Def, name string) subject {
	s := subject{Def: d, name: name}
	// Cart() runs __init__, under a name that is no member's.
	owner, _, hasOwner := strings.Cut(query.Name(d), ".")
	if s.isMember = query.IsMember(d) && (!hasOwner || name != owner); s.isMember {
		s.scopes = []string{owner}
	} else {
		file := d.Unit.Source.Path
		s.scopes = []string{strings.TrimSuffix(path.Base(file), path.Ext(file)), path.Base(path.Dir(file))}
	}
	return s
}

func (s subject) isScope(word string) bool {
	return slices.ContainsFunc(s.scopes, func(scope string) bool { return strings.EqualFold(scope, word) })
}

// rate is the strength of a place that is used as the subject would be.
func (s subject) rate() strength {
	if Distinctive(s.name) {
		return strong
	}
	return weak
}

// Unread returns, for each definition, the places that spell its name in code that could not be read or bound, sorted.
// A line that holds a known use is left out. The definitions belong to the world of q; the files in no known language are those of head.
func Unread(ctx context.Context, q, head *query.Query, defs []eval.Def) ([][]symbol.Unread, error) {
	uses, err := q.Uses(ctx, defs, nil)
	if err != nil {
		return nil, err
	}
	found, texts := make([][]place, len(defs)), newTextSearch()
	for i, d := range defs {
		for _, gap := range q.Gaps(d) {
			if isOutOfReach(d, gap.File) {
				continue
			}
			if gap.Name != "" {
				texts.add(gap.File, gap.Unit, i, subjectOf(d, gap.Name))
			} else {
				found[i] = append(found[i], judgeGap(q, gap, d))
			}
		}
	}
	if err := texts.addUnsupported(ctx, q, head, defs); err != nil {
		return nil, err
	}
	if err := texts.run(ctx, q, found); err != nil {
		return nil, err
	}
	all := make([][]symbol.Unread, len(defs))
	for i := range defs {
		all[i] = worthShowing(found[i], uses[i])
	}
	return all, nil
}

// isOutOfReach reports whether a file cannot use a definition: a library uses nothing of the repository, nor the product of its tests.
func isOutOfReach(d eval.Def, f *eval.File) bool {
	home := d.Unit.Source
	return f != home && (isVendored(f.Path) && !isVendored(home.Path) || query.IsTest(d) && !f.IsTest())
}

func judgeGap(q *query.Query, gap query.Gap, d eval.Def) place {
	at := func(pos uint32, why symbol.Gap) symbol.Unread {
		return symbol.Unread{File: gap.File.Path, Line: gap.Unit.Line(pos), Why: why}
	}
	if word := gap.Dropped; word.Name != 0 {
		return place{at(word.Pos, symbol.ParseError), subjectOf(d, gap.Unit.String(word.Name)).rate()}
	}
	s, pos := subjectOf(d, gap.Site.Name()), gap.Site.Expr().Pos
	switch {
	case q.HasFault(gap.File.Path):
		return place{at(pos, symbol.Fault), s.rate()}
	case gap.Unit.Errors > 0 && gap.Status != eval.Foreign && isOutOfPlace(gap.Site, s): // near an error, fee(1) may be taken for a type
		return place{at(pos, symbol.ParseError), s.rate()}
	case gap.Status == eval.Foreign:
		why, strength := judgeImport(q.World, gap.Site, s)
		return place{at(pos, why), strength}
	}
	return place{at(pos, symbol.Unbound), judgeUnbound(gap.Site, gap.Status, s)}
}

// judgeUnbound rates a reference that leads nowhere known.
func judgeUnbound(at eval.Site, status eval.Status, s subject) strength {
	isBare, isCall := at.Head().Expr().Op != facts.OpMember, at.Expr().Role == facts.Call
	switch {
	case !query.Spells(at, s.Def) && strings.EqualFold(s.name, s.Name()), isOutOfPlace(at, s):
		return unrelated
	case !s.isMember && (isBare || isThroughImport(at)): // fee(1) or tax.fee(1), after an import that leads nowhere
		return s.rate()
	case status == eval.Missing: // its receiver is known, and is something else
		return unrelated
	case s.isMember && isBare && isCall && at.Language().Rules.ImplicitSelf: // save(), where a base class is unknown
		return s.rate()
	case s.isMember && isBare:
		return unrelated
	case s.Kind() != facts.Function || !Distinctive(s.name): // { pageId: 1 } is a key in every piece of data
		return unrelated
	case isCall, s.isMember && at.Expr().Role == facts.Read: // jobs.append(shop.close_books), where shop is unknown
		return strong
	}
	return unrelated
}

// isOutOfPlace reports whether a reference asks for another kind of name than the subject's, such as a type for a function.
func isOutOfPlace(at eval.Site, s subject) bool {
	return s.name == s.Name() && !at.Head().Expr().Space.Meets(s.Decl().Space)
}

// isThroughImport reports whether a reference is an imported name, or a member of one.
func isThroughImport(at eval.Site) bool {
	root := at.Head()
	for root.Expr().Op == facts.OpMember {
		root = root.X()
	}
	if x := root.Expr(); x.Op != facts.OpName {
		return x.Op == facts.OpModule
	}
	declared := root.Unit.DeclList(root.Expr().List)
	if len(declared) == 0 { // the name of a package, or one of the language's own
		return root != at.Head()
	}
	return root.Unit.Decls[declared[0]].Kind == facts.Alias
}

// worthShowing keeps one place a line, but for the lines of known uses. Weak places stay while they are few. If they are many and
// all that there is, a few stay, since nothing may then say that there are no callers.
func worthShowing(places []place, uses []query.Hit) (kept []symbol.Unread) {
	places = slices.DeleteFunc(places, func(p place) bool { return p.strength == unrelated })
	if len(places) == 0 {
		return nil
	}
	isUsed, hasCallers := map[symbol.Unread]bool{}, false
	for _, hit := range uses {
		isUsed[symbol.Unread{File: hit.Site.Unit.Source.Path, Line: hit.Site.Unit.Line(hit.Site.Expr().Pos)}] = true
		hasCallers = hasCallers || hit.Role != facts.Import
	}
	places = slices.DeleteFunc(places, func(p place) bool { return isUsed[symbol.Unread{File: p.File, Line: p.Line}] })
	slices.SortFunc(places, func(a, b place) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(b.strength, a.strength), cmp.Compare(a.Why, b.Why))
	})
	places = slices.CompactFunc(places, func(a, b place) bool { return a.File == b.File && a.Line == b.Line })
	sure := slices.DeleteFunc(slices.Clone(places), func(p place) bool { return p.strength == weak })
	switch {
	case len(places)-len(sure) <= fewWeak:
	case len(sure) > 0 || hasCallers:
		places = sure
	default:
		places = places[:fewWeak]
	}
	for _, p := range places {
		kept = append(kept, p.Unread)
	}
	return kept
}

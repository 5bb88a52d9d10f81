package check

import (
	"slices"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/graph/internal/radius"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

var reboundCall = check{
	name:     "rebound-call",
	help:     "an unchanged call now runs different code, because of a new overload, import or shadowing name",
	ofIntent: true,
	run:      findRebound,
}

// maxRebound bounds the calls that are resolved on both sides.
const maxRebound = 2000

func findRebound(p *pass) (found []evidence, err error) {
	var calls []eval.Site
	for _, f := range p.Edited {
		calls = append(calls, p.callsUnderNewNames(f)...)
	}
	added, err := p.addedNamesakes()
	if err != nil {
		return nil, err
	}
	uses, err := p.Head.Uses(p.ctx, added, nil)
	for _, hit := range slices.Concat(uses...) {
		if isDirect(hit) && hit.Site.Expr().IsCall() {
			calls = append(calls, hit.Site)
		}
	}
	byCause := map[impact.Place][]evidence{}
	var causes []impact.Place
	for _, at := range calls[:min(len(calls), maxRebound)] {
		for _, e := range p.rebound(at) {
			if byCause[e.causeAt] == nil {
				causes = append(causes, e.causeAt)
			}
			if !slices.ContainsFunc(byCause[e.causeAt], func(other evidence) bool { return other.at == e.at }) {
				byCause[e.causeAt] = append(byCause[e.causeAt], e)
			}
		}
	}
	for _, cause := range causes {
		found = append(found, fewest(byCause[cause])...)
	}
	return found, err
}

// addedNamesakes returns the new functions and types whose names the base may spell. The radius has sought their uses already.
func (p *pass) addedNamesakes() (added []eval.Def, err error) {
	for _, s := range p.Symbols {
		d := s.Def()
		isCallable := d.Kind() == facts.Function || d.Kind() == facts.Type
		if s.How == impact.Added && isCallable && !d.IsTest() && !d.Is(facts.Override) {
			words := []source.Word{source.NewWord(d.Name())}
			if slices.ContainsFunc(p.Head.Visible(d), func(f *eval.File) bool {
				old := p.Base.File(f.Path)
				return len(f.MayHold(words)) > 0 && old != nil && len(old.MayHold(words)) > 0
			}) {
				added = append(added, d)
			}
		}
	}
	return radius.NewBudget(p.Head, max(p.Depth, 2)).Spend(p.ctx, p.Head, added)
}

// callsUnderNewNames returns the untouched calls of a file that spell a name which an added line declares or may import.
func (p *pass) callsUnderNewNames(f *changed.File) (calls []eval.Site) {
	u := f.New().Unit()
	if u == nil || f.Old().Unit() == nil || u.Errors > 0 || u.Source.Language.Shapes == nil { // a template has no calls to take
		return nil
	}
	declared, imported, importsAll := map[facts.Str]bool{}, map[facts.Str]bool{}, false
	for i := range u.Decls[1:] {
		if d := &u.Decls[i+1]; d.Name != 0 && f.New().Across(u.Line(d.Pos)) == 0 {
			imported[d.Name] = imported[d.Name] || d.Kind == facts.Alias
			declared[d.Name], importsAll = true, importsAll || u.String(d.Name) == "*"
		}
	}
	for _, at := range p.alteredSpellings(u, change.New) { // PHP's use declares nothing
		declared[at.Expr().Name] = declared[at.Expr().Name] || at.Expr().Role == facts.Import
	}
	for id := range facts.ExprID(len(u.Exprs)) {
		at := eval.Site{Unit: u, ID: id}
		if x := at.Expr(); x.IsCall() && x.Role != 0 && f.New().Across(u.Line(x.Pos)) != 0 {
			qualifier := at.Head().X().Expr()
			isOnImport := qualifier.Op == facts.OpName && imported[qualifier.Name]
			mayBeImported := importsAll && at.Head().Expr().Op == facts.OpName
			if declared[x.Name] || isOnImport || mayBeImported {
				calls = append(calls, at)
			}
		}
	}
	return calls
}

// rebound reports a call if it ran one thing in the base, which is still there, and a newcomer has taken it.
func (p *pass) rebound(at eval.Site) []evidence {
	old, ok := p.untouched(at)
	if !ok || at.Unit.Errors > 0 || query.Name(query.Around(old)) != query.Name(query.Around(at)) { // the line may have gone to a new function
		return nil
	}
	before, after := p.base.Use(old), p.head.Use(at)
	if before.Likely || after.Likely || !before.Ok() {
		return nil
	}
	now, newcomer := p.newcomerOf(at, after)
	if !newcomer.Ok() || !p.isStillOffered(old, before, at) {
		return nil
	}
	was := "the built-in or imported " + old.Name()
	if len(before.Targets) > 0 && !before.Targets[0].IsStub() {
		if isLocal(before.Targets[0].Def) && newcomer.Kind() == facts.Local { // a variable is given another value
			return nil
		}
		former := p.Pair(before.Targets[0].Def, change.Old)
		if !former.Paired() || former.SignatureChanged() || former.After.Same(now) || former.After.Is(facts.Forward) || p.takesOver(now, former.After) {
			return nil
		}
		was = describeAt(former.After)
	} else if at.Head().Expr().Op != facts.OpName || p.wraps(now, old.Name()) { // a method that overrides a library's
		return nil
	}
	return failingUse(at, changed.Symbol{After: newcomer}, nil, "the call of %s in %s ran %s, and now runs %s",
		at.Name(), query.Name(query.Around(at)), was, describeAt(now))
}

// describeAt names a definition so that it differs from its namesakes.
func describeAt(d eval.Def) string {
	place := fileAndLine(placeOf(d, change.New))
	switch {
	case d.Kind() == facts.Function && d.Is(facts.Listed) && d.Language().Rules.Overloading:
		return "`" + query.Symbol(d).Signature + "` at " + place
	case d.Kind() == facts.Alias:
		return "what " + place + " imports"
	}
	return "the one at " + place
}

// newcomerOf returns what a call runs in the head, and the declaration on an added line that makes it so, if there is one.
func (p *pass) newcomerOf(at eval.Site, use eval.Use) (now, newcomer eval.Def) {
	isNew := func(d eval.Def) bool {
		if d.IsStub() || !p.isAdded(d.Unit, d.Decl().Pos) {
			return false
		}
		return !d.Is(facts.Listed) || !p.Pair(d, change.New).Before.Ok()
	}
	// A name of the file itself: a local, an import, or a second definition that replaces the first.
	if head := at.Head(); head.Expr().Op == facts.OpName && !at.Language().Rules.Overloading {
		if ids := at.Unit.DeclList(head.Expr().List); len(ids) > 0 {
			last := eval.Def{Unit: at.Unit, ID: slices.Max(ids)}
			if isNew(last) && p.replacesOthers(last, ids) {
				if last.Kind() == facts.Alias && len(use.Targets) > 0 {
					return use.Targets[len(use.Targets)-1].Def, last
				}
				return last, last
			}
		}
	}
	if len(use.Targets) != 1 || use.Targets[0].IsStub() {
		return eval.Def{}, eval.Def{}
	}
	now = use.Targets[0].Def
	ways := slices.Concat([]eval.Def{now}, use.Through)
	if qualifier := at.Head().X(); at.Head().Expr().Op == facts.OpMember && qualifier.Expr().Op == facts.OpName { // Text.trim(), after import b.Text
		ways = append(ways, p.head.Resolve(qualifier).Through...)
	}
	for _, d := range ways {
		isOwnImport := d.Unit.Source == at.Unit.Source && d.Kind() == facts.Alias
		mayBeCause := d == now || isOwnImport
		if mayBeCause && isNew(d) {
			return now, d
		}
	}
	for _, d := range slices.Concat(now.Parent().Children(now.Name()), at.Unit.Top("*")) {
		isSecond := d.Kind() == facts.Function && !d.Language().Rules.Overloading && p.replacesOthers(d, []facts.DeclID{now.ID})
		if isNew(d) && isSecond && d.ID > now.ID {
			return d, d
		}
		if isNew(d) && d.Kind() == facts.Alias {
			return now, d
		}
	}
	if slices.ContainsFunc(named(at.Unit, at.Name()), func(other eval.Site) bool { return isImport(other) && p.isAdded(at.Unit, other.Expr().Pos) }) {
		return now, now
	}
	return eval.Def{}, eval.Def{}
}

// replacesOthers reports whether a declaration wins over its namesakes in a scope, and is no fallback, overload or accessor beside them.
func (p *pass) replacesOthers(d eval.Def, namesakes []facts.DeclID) bool {
	return !slices.ContainsFunc(namesakes, func(id facts.DeclID) bool {
		other := eval.Def{Unit: d.Unit, ID: id}
		if other == d {
			return false
		}
		const signature = facts.Overload | facts.Getter | facts.Setter
		isVariant := d.Is(signature) || other.Is(signature) || d.Decl().Decorators != 0 || !d.Decl().Space.Meets(other.Decl().Space)
		return isVariant || d.Is(facts.Static) != other.Is(facts.Static) || !p.shapes(d.Unit).AreSiblings(d.Decl().Start, other.Decl().Start)
	})
}

// isStillOffered reports whether the import or the local by which a call was bound in the base is still there.
// If the author took it away, the call was meant to go elsewhere.
func (p *pass) isStillOffered(old eval.Site, before eval.Use, at eval.Site) bool {
	f := p.File(at.Unit.Source.Path, change.New)
	isGone := func(u *eval.Unit, pos uint32) bool {
		f := p.File(u.Source.Path, change.Old)
		return f != nil && f.Old().Across(u.Line(pos)) == 0
	}
	ways := slices.Clone(before.Through)
	for root := old.Head(); root.ID != 0; root = root.X().Head() { // in a.b().c(), a may be of another type now
		if root.Expr().Op == facts.OpName {
			for _, id := range old.Unit.DeclList(root.Expr().List) {
				ways = append(ways, eval.Def{Unit: old.Unit, ID: id})
			}
		}
	}
	if f != nil && f.Old().Unit() != nil {
		ways = append(ways, f.Old().Unit().Top("*")...)
		if slices.ContainsFunc(named(f.Old().Unit(), old.Name()), func(other eval.Site) bool { return isImport(other) && isGone(other.Unit, other.Expr().Pos) }) {
			return false
		}
	}
	if slices.ContainsFunc(ways, func(d eval.Def) bool { return !d.IsStub() && isGone(d.Unit, d.Decl().Pos) }) {
		return false
	}
	return typeLabel(p.base.Value(old.Head().X())) == typeLabel(p.head.Value(at.Head().X())) && slices.EqualFunc(old.List(), at.List(), func(a, b eval.Site) bool {
		return typeLabel(p.base.Value(a)) == typeLabel(p.head.Value(b))
	})
}

// typeLabel tells types apart across the two sides.
func typeLabel(v *eval.Value) string {
	if v.Def.Ok() {
		return v.Def.Name()
	}
	return v.Name
}

// takesOver reports whether a newcomer is meant to stand in for what a call ran: it overrides or wraps that, or is what that now forwards to.
func (p *pass) takesOver(now, former eval.Def) bool {
	if isMember(now) && isMember(former) && !p.head.Owner(now).Same(p.head.Owner(former)) {
		if !now.Language().Rules.Overloading || p.head.Overrides(now, former) || now.Is(facts.Override) {
			return true
		}
	}
	if now.Is(facts.Constructor) && former.Kind() == facts.Type { // a class gets its first constructor
		return true
	}
	forwards := former.Kind() == facts.Function && former.Language().Rules.Overloading && p.wraps(former, now.Name())
	return forwards || p.wraps(now, former.Name())
}

// wraps reports whether a definition uses something else of a name, as const save = props.save ?? api.save does.
func (p *pass) wraps(d eval.Def, name string) bool {
	u := d.Unit.Source.Whole()
	if u == nil || d.Kind() == facts.Alias {
		return false
	}
	_, lineEnd := query.Span(u, u.Line(d.Decl().Pos), u.Line(d.Decl().Pos))
	return slices.ContainsFunc(query.References(u, d.Decl().Pos+1, max(d.Decl().End, lineEnd)), func(at eval.Site) bool {
		return at.Name() == name || at.ConstructsUnnamed()
	})
}

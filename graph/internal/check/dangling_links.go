package check

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
	"ripple/graph/internal/query"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

const (
	doubtOtherLink  doubt = "another declaration may match it now"
	doubtUnreadLink doubt = "the change may declare it in a way that ripple cannot read"
	doubtFileGone   doubt = "its whole file is gone, so it may be declared in another form now"
	doubtNoLinks    doubt = "no name of its kind is left, so it may be declared elsewhere now"
)

// danglingLinks finds the uses that a link served in the base, and that none serves in the head:
//
//	path("carts/", views.cart, name="cart")   # renamed
//	reverse("cart")
func (p *pass) danglingLinks() (found []evidence, err error) {
	links, err := p.Links(p.ctx, slices.DeleteFunc(slices.Clone(p.Edited), p.isMisread))
	if err != nil {
		return nil, err
	}
	var minor []evidence
	for _, s := range links {
		if s.After.Ok() {
			continue
		}
		gone := p.Base.Links.Link(s.Before)
		warned := map[*eval.File]bool{} // a variable or an event that others may supply is named once a file
		for _, use := range p.keptUses(p.Base.Links.UsesOf(gone)) {
			d, fails := p.linkFails(gone, use)
			isRepeat := use.Unsure && use.Namespace.Doubt != "" && use.Namespace.Lost != "" && warned[use.Site.Unit.Source]
			warned[use.Site.Unit.Source] = fails || isRepeat
			switch {
			case !fails, isRepeat, use.Unsure && p.isStillMeant(gone):
			case use.Unsure && use.Namespace.Leftover, slices.Contains(d, doubtUnreadLink):
				minor = append(minor, p.lostLink(s, gone.Declares, use, d))
			default:
				found = append(found, p.lostLink(s, gone.Declares, use, d))
			}
		}
	}
	return slices.Concat(found, onceAFile(minor, "; so too "), p.danglingNames()), p.ctx.Err()
}

// isStillMeant reports whether a lost link has likely just gone out of sight: its file spells it anew, as when emit("saved")
// becomes dispatch("saved"), or was a file of settings whose place the framework's defaults take.
func (p *pass) isStillMeant(gone *link.Link) bool {
	f := p.File(gone.Unit.Source.Path, change.Old)
	if f == nil || f.Status == change.Deleted {
		return f != nil && gone.Declares.Namespace.Leftover && path.Base(path.Dir(f.Path)) == "config"
	}
	return slices.ContainsFunc(p.alteredSpellings(f.New().Unit(), change.New), func(at eval.Site) bool {
		return at.Expr().IsText() && at.Name() == gone.Declares.Text
	})
}

func (p *pass) lostLink(s changed.Symbol, gone link.Name, use *link.Use, d doubts) evidence {
	message := cmp.Or(gone.Namespace.Lost, "the "+gone.Namespace.Name+" %q is no longer declared, but is still used here")
	e := newEvidence(placeOfUse(use), s, d, message, gone.Label())[0]
	if at, isEnded := p.endOf(gone); isEnded {
		e.causeAt = at
	}
	return e
}

// endOf returns the line by which the change does away with a name, if that is not by deleting its declaration.
func (p *pass) endOf(name link.Name) (impact.Place, bool) {
	if name.Namespace.Ended == nil {
		return impact.Place{}, false
	}
	file, line, ok := name.Namespace.Ended(p.Head.World, name.Text)
	return impact.Place{File: file, Line: line, Side: change.New}, ok && p.File(file, change.New) != nil
}

// isMisread reports whether the head's version of a file may declare more than its facts show.
func (p *pass) isMisread(f *changed.File) bool {
	before, after := f.Units(change.Old), f.Units(change.New)
	if slices.ContainsFunc(after, func(u *eval.Unit) bool { return p.Head.Links.IsMisread(p.head, u) }) {
		return true
	}
	if f.Status != change.Deleted && len(after) < len(before) {
		return true
	}
	errors := func(units []*eval.Unit) (n int32) {
		for _, u := range units {
			n += u.Errors
		}
		return n
	}
	return errors(after) > errors(before)
}

// keptUses returns the uses of the head that ask, in the same files, for the same names as some uses of the base.
func (p *pass) keptUses(before []*link.Use) (kept []*link.Use) {
	type named struct {
		path string
		link.Name
	}
	seen := map[named]bool{}
	for _, was := range before {
		key := named{was.Site.Unit.Source.Path, was.Name}
		if seen[key] {
			continue
		}
		seen[key] = true
		for _, u := range p.unitsInHead(was.Site.Unit.Source) {
			for _, use := range p.Head.Links.UsedIn(was.Namespace, p.head, u) {
				if use.Name == was.Name && !use.Optional {
					kept = append(kept, use)
				}
			}
		}
	}
	return kept
}

func (p *pass) unitsInHead(was *eval.File) []*eval.Unit {
	if f := p.File(was.Path, change.Old); f != nil {
		return f.Units(change.New)
	}
	return p.Head.Links.Units(was.Path)
}

// linkFails reports whether a use of the head lost the link that served it, and with what doubts.
func (p *pass) linkFails(gone *link.Link, use *link.Use) (doubts, bool) {
	in, goneFrom := use.Namespace, gone.Unit.Source.Path
	if in.ReadIn != nil && p.usesInChange(link.Name{Namespace: in.ReadIn, Text: use.Text}) {
		return nil, false
	}
	d := because(use.Unsure, cmp.Or(doubt(in.Doubt), doubtByName))
	for _, l := range p.Head.Links.Resolve(use.Name) {
		if in.Replaces != nil && !in.Replaces(goneFrom, l.Unit.Source.Path, use.Site.Unit.Source.Path) {
			if p.File(l.Unit.Source.Path, change.New) != nil || p.isDeleted(goneFrom) { // it has moved
				return nil, false
			}
			d = d.when(true, doubtOtherLink)
			continue
		}
		// With /users/me gone, /users/{id} takes its requests, but hardly serves them.
		isSuccessor := handlerName(l) == handlerName(gone) && l.FitsInPart(use.Name) == gone.FitsInPart(use.Name)
		if l.Fit(use.Name) >= gone.Fit(use.Name) || isSuccessor {
			return nil, false
		}
		d = d.when(true, doubtOtherLink)
	}
	if _, isEnded := p.endOf(gone.Declares); isEnded {
		return d, true
	}
	all := p.Head.Links.All(use.Namespace)
	return d.when(slices.ContainsFunc(all, func(l *link.Link) bool { return p.mayServe(l, use) }), doubtDynamic).
		when(len(all) == 0 && p.isDeleted(gone.Unit.Source.Path), doubtNoLinks).
		when(in.Replaces != nil && p.isDeleted(goneFrom), doubtFileGone).
		when(p.addsUnreadSpelling(gone.Declares), doubtUnreadLink), true
}

// usesInChange reports whether a changed file of the head asks for a name.
func (p *pass) usesInChange(name link.Name) bool {
	return slices.ContainsFunc(p.Files(), func(f *changed.File) bool {
		return slices.ContainsFunc(f.Units(change.New), func(u *eval.Unit) bool {
			return slices.ContainsFunc(p.Head.Links.UsedIn(name.Namespace, p.head, u), func(use *link.Use) bool { return use.Key() == name.Key() })
		})
	})
}

func handlerName(l *link.Link) string {
	if len(l.Runs) == 0 {
		return l.Declares.Key()
	}
	return query.Name(l.Runs[len(l.Runs)-1])
}

func (p *pass) isDeleted(path string) bool {
	f := p.File(path, change.Old)
	return f != nil && f.Status == change.Deleted
}

// mayServe reports whether a link whose name cannot be read in full may serve a use.
// A name of which nothing is known would fit any, so it counts only if the change touches its file.
func (p *pass) mayServe(l *link.Link, use *link.Use) bool {
	isUnknown := !slices.ContainsFunc(l.Declares.Spellings(), func(words []string) bool { return len(words) > 0 })
	return l.MayServe(use.Name) && (!isUnknown || p.File(l.Unit.Source.Path, change.New) != nil)
}

// addsUnreadSpelling reports whether the change adds a string that ends like a name, on a line where no row finds one.
// The declaration may have moved into a table or a wrapper: ROUTES = [("/carts", carts)].
func (p *pass) addsUnreadSpelling(name link.Name) bool {
	return slices.ContainsFunc(p.unreadStrings(), func(text string) bool {
		if name.Namespace == link.Route && !strings.Contains(text, "/") { // any other word is no path
			return false
		}
		unread := link.Name{Namespace: name.Namespace, Text: text}
		return slices.ContainsFunc(unread.Spellings(), func(words []string) bool {
			return len(words) > 0 && slices.ContainsFunc(name.Spellings(), func(own []string) bool { return slices.Equal(own, words) })
		})
	})
}

// findUnreadStrings returns the strings that the change adds outside tests, on lines that neither declare nor use a link.
func (p *pass) findUnreadStrings() (texts []string) {
	for _, f := range p.Files() {
		for _, u := range f.Units(change.New) {
			if u.Source.IsTest() {
				continue
			}
			read := p.linesWithLinks(u)
			for i := range u.Exprs {
				x := &u.Exprs[i]
				if line := u.Line(x.Pos); x.IsText() && !read[line] && f.New().Altered(line, line) && !strings.Contains(u.String(x.Name), " ") {
					texts = append(texts, u.String(x.Name))
				}
			}
		}
	}
	return texts
}

// linesWithLinks returns the lines of a unit that declare or use a link. A call's arguments may go on for some lines.
func (p *pass) linesWithLinks(u *eval.Unit) map[int]bool {
	const wrapped = 3
	lines := map[int]bool{}
	mark := func(line int) {
		for near := line - wrapped; near <= line+wrapped; near++ {
			lines[near] = true
		}
	}
	for _, l := range p.Head.Links.Declared(p.head, u) {
		mark(l.Line())
	}
	for _, use := range p.Head.Links.Used(p.head, u) {
		mark(u.Line(use.Pos))
	}
	return lines
}

// danglingNames finds the strings and symbols that named a definition in the base, and name none in the head:
//
//	get "/fresh" => "posts#fresh"
//	def fresh   # renamed
func (p *pass) danglingNames() (found []evidence) {
	for _, s := range p.Symbols {
		if !s.Before.Ok() || s.Before.Kind() == facts.Test || !s.Relocated() && query.Name(s.Before) == query.Name(s.After) {
			continue
		}
		for _, use := range p.keptUses(p.Base.Links.UsesNaming(s.Before)) {
			if len(use.Names) == 0 {
				d := because(use.Unsure, doubtDynamic).when(p.gainedSyntaxErrors(s.Before), doubtSyntaxError)
				found = append(found, newEvidence(placeOfUse(use), s, d, "%s, but %q still names it", whatHappened(s), use.Label())...)
			}
		}
	}
	return found
}

func placeOfUse(use *link.Use) impact.Place {
	return impact.Place{File: use.Site.Unit.Source.Path, Line: use.Site.Unit.Line(use.Pos), Side: change.New}
}

package changed

import (
	"slices"
	"strings"
	"sync"

	"ripple/graph/internal/comment"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

// File is one changed file.
type File struct {
	*change.File
	// Old and New return its two sides.
	Old, New func() *Text
	// Pairs returns every definition that it holds on either side, changed or not.
	Pairs func() []Symbol

	// Excluded is true for a file outside the paths that narrow the change.
	Excluded bool

	set   *Set
	local func() pairing
	byKey func() map[eval.Key][]Symbol
}

func (f *File) indexPairs() map[eval.Key][]Symbol {
	index := map[eval.Key][]Symbol{}
	for _, sym := range f.Pairs() {
		for _, d := range []eval.Def{sym.Before, sym.After} {
			if d.Ok() {
				index[d.Key()] = append(index[d.Key()], sym)
			}
		}
	}
	return index
}

// pairOf returns the pair that has a definition on one side.
func (f *File) pairOf(d eval.Def, side change.Side) (Symbol, bool) {
	for _, sym := range f.byKey()[d.Key()] {
		if sym.on(side).Same(d) {
			return sym, true
		}
	}
	return Symbol{}, false
}

func newFile(s *Set, source *change.File) *File {
	f := &File{File: source, set: s}
	f.Old = sync.OnceValue(func() *Text { return newText(s.Base, source, change.Old) })
	f.New = sync.OnceValue(func() *Text { return newText(s.Head, source, change.New) })
	f.local, f.Pairs = contained(f, f.pairByName), contained(f, f.pairAll)
	f.byKey = sync.OnceValue(f.indexPairs)
	return f
}

// contained does some work on a file once. If that panics, the file has a fault and the result is zero.
func contained[T any](f *File, work func() T) func() T {
	return sync.OnceValue(func() (result T) {
		f.set.Head.NewEval().Contain(f.Path, func() { result = work() })
		return result
	})
}

// On returns one side of the file.
func (f *File) On(side change.Side) *Text {
	if side == change.Old {
		return f.Old()
	}
	return f.New()
}

// Analysed reports whether the graph could read every side that the file has.
func (f *File) Analysed() bool {
	readsOld := f.Status == change.Added || f.Old().Unit() != nil
	return readsOld && (f.Status == change.Deleted || f.New().Unit() != nil)
}

// Unscored reports whether the change to the file may hold logic that the graph did not see.
func (f *File) Unscored() bool {
	if !f.Analysed() {
		isSource := f.set.Head.File(f.Path) != nil // one with a NUL in it looks binary
		return isSource || f.MayHoldLogic()
	}
	if f.set.Head.HasFault(f.Path) || f.set.Base.HasFault(f.PathOn(change.Old)) {
		return true
	}
	before, after := f.Old().Unit(), f.New().Unit()
	switch {
	case after == nil:
		return false
	case after.Source.Hosted(): // then only its markup has changed
		return !f.TopLevelChanged() && !slices.ContainsFunc(f.Pairs(), func(s Symbol) bool { return s.How != "" })
	}
	return before != nil && after.Errors > before.Errors
}

// TopLevelChanged reports whether the code outside every definition differs by more than comments and layout.
func (f *File) TopLevelChanged() bool {
	hash := func(u *eval.Unit) uint32 {
		if u == nil {
			return 0
		}
		return u.Decls[0].BodyHash
	}
	return f.Analysed() && hash(f.Old().Unit()) != hash(f.New().Unit())
}

// In returns the symbols that a hunk alters, in the order of its lines.
func (f *File) In(hunk *change.Hunk) (found []Symbol) {
	seen := map[Symbol]bool{}
	for _, line := range hunk.Lines {
		side, text, number := change.New, f.New(), line.New
		if line.Op == change.Delete {
			side, text, number = change.Old, f.Old(), line.Old
		}
		if line.Op == change.Keep || text.Unit() == nil || number > len(text.Lines) {
			continue
		}
		for _, id := range text.owners()[number] {
			if sym, ok := f.pairOf(eval.Def{Unit: text.Unit(), ID: id}, side); ok && sym.How != "" && !seen[sym] {
				seen[sym], found = true, append(found, sym)
			}
		}
	}
	return found
}

// classify says how a definition of the file differs between the sides.
func (f *File) classify(s Symbol, reordered bool) impact.Change {
	switch {
	case !s.Before.Ok():
		return impact.Added
	case !s.After.Ok():
		return impact.Deleted
	case s.Before.Name() != s.After.Name():
		return impact.Renamed
	case query.Name(s.Before) != query.Name(s.After) && s.After.Decl().Receiver != 0: // func (c Cart) Add became func (b Basket) Add
		return impact.Renamed
	case s.Before.Unit.Source.Path != s.After.Unit.Source.Path, reordered:
		return impact.Moved
	case s.SignatureChanged(), (s.Before.Decl().Flags^s.After.Decl().Flags)&facts.Exported != 0:
		return impact.Signature
	case s.BodyChanged() && s.After.Kind() != facts.Test:
		return impact.Body
	// The hashes agree, or it is a test, whose hash covers the tests inside it. So its own lines decide.
	case !f.Old().touches(s.Before) && !f.New().touches(s.After), f.Old().ownText(s.Before) == f.New().ownText(s.After):
		return ""
	case s.BodyChanged():
		return impact.Body
	}
	return impact.Cosmetic
}

// Text is one side of a changed file.
type Text struct {
	// Unit returns its facts, or nil if the side lacks the file or the graph cannot read it.
	Unit  func() *eval.Unit
	Lines []string
	// across holds, for each line from 1, its number on the other side, or 0 if the change altered it.
	across []int
	// owners holds, for each line from 1, the innermost symbols that it or its comment belongs to.
	owners    func() [][]facts.DeclID
	wordLists sync.Map // a facts.DeclID to its words
}

func newText(q *query.Query, f *change.File, side change.Side) *Text {
	t := &Text{}
	absent := f.Status == change.Deleted
	if side == change.Old {
		absent = f.Status == change.Added
	}
	t.Unit = sync.OnceValue(func() *eval.Unit {
		if absent {
			return nil
		}
		return q.Whole(f.PathOn(side))
	})
	t.owners = sync.OnceValue(t.findOwners)
	if d, err := f.Diff(); err == nil && !absent {
		d = d.Literal()
		content := d.NewText
		if side == change.Old {
			content = d.OldText
		}
		t.Lines = strings.Split(content, "\n")
		t.across = align(d.Hunks, side, len(t.Lines))
	}
	return t
}

// align numbers each line of one side as the other side does.
func align(hunks []change.Hunk, side change.Side, count int) []int {
	across, shift := make([]int, 1, count+1), 0
	fill := func(until int) {
		for len(across) < until {
			across = append(across, len(across)+shift)
		}
	}
	for _, hunk := range hunks {
		for _, line := range hunk.Lines {
			here, there := line.New, line.Old
			if side == change.Old {
				here, there = there, here
			}
			if here == 0 {
				shift++
				continue
			}
			fill(here)
			across = append(across, there)
			if there == 0 {
				shift--
			} else {
				shift = there - here
			}
		}
	}
	fill(count + 1)
	return across
}

// Across returns a line's number on the other side, or 0 if the change altered it.
func (t *Text) Across(line int) int {
	if line < 1 || line >= len(t.across) {
		return 0
	}
	return t.across[line]
}

// Altered reports whether the change altered a range of lines, or took lines out of it.
func (t *Text) Altered(first, last int) bool {
	for line := first; line <= last; line++ {
		if there := t.Across(line); there == 0 || there-line != t.Across(first)-first {
			return true
		}
	}
	return false
}

// span returns the lines of a definition, with the comment above it.
func (t *Text) span(d eval.Def) (first, last int) {
	decl := d.Decl()
	return comment.Start(t.Lines, d.Unit.Line(decl.Start)), min(d.Unit.Line(max(decl.End, 1)-1), len(t.Lines))
}

func (t *Text) findOwners() [][]facts.DeclID {
	owners := make([][]facts.DeclID, len(t.Lines)+1)
	for _, d := range query.Listed(t.Unit()) {
		first, last := t.span(d)
		for line := first; line <= last; line++ {
			// A member's lines are no part of its type, but a function runs all that is inside it.
			owners[line] = append(slices.DeleteFunc(owners[line], func(id facts.DeclID) bool {
				outer := eval.Def{Unit: d.Unit, ID: id}
				holds := outer.Kind() == facts.Type || outer.Kind() == facts.Test || outer.Kind() == facts.Namespace
				return holds && d.Within(outer) && line != d.Unit.Line(outer.Decl().Pos)
			}), d.ID)
		}
	}
	return owners
}

// InSymbol reports whether a line belongs to a symbol, or to the comment above one.
func (t *Text) InSymbol(line int) bool {
	return t.Unit() != nil && line <= len(t.Lines) && len(t.owners()[line]) > 0
}

func (t *Text) owns(d eval.Def, line int) bool {
	return d.Ok() && d.Unit == t.Unit() && line <= len(t.Lines) && slices.Contains(t.owners()[line], d.ID)
}

// touches reports whether the change altered one of a definition's own lines.
func (t *Text) touches(d eval.Def) bool {
	first, last := t.span(d)
	for line := first; line <= last; line++ {
		if t.Across(line) == 0 && t.owns(d, line) {
			return true
		}
	}
	return false
}

// ownText returns a definition's own lines that are not blank.
func (t *Text) ownText(d eval.Def) string {
	var own strings.Builder
	first, last := t.span(d)
	for line := first; line <= last; line++ {
		if text := t.Lines[line-1]; t.owns(d, line) && (d.Kind() == facts.Function || strings.TrimSpace(text) != "") {
			own.WriteString(text + "\n")
		}
	}
	return own.String()
}

package shape

import (
	"regexp"
	"slices"

	"ripple/graph/internal/syntax"
)

// Form is how a listing is written, in the words that a message uses.
type Form string

// The forms of listings.
const (
	Switch Form = "switch"
	Chain  Form = "chain of tests"
	Table  Form = "table"
	// List is any other row of like statements or arguments.
	List Form = "list"
)

// Mark is a place that names one of some things, which are numbered from 0.
type Mark struct {
	Pos   uint32
	Thing int
}

// Listing is code that names several things side by side, each in the same way.
type Listing struct {
	Form Form
	// Head is where a reader takes it to start: a row of statements does so at the first of them, and not with its block.
	Start, Head, End uint32
	// Things holds the numbers of those that it names, and First the offset of the first mention.
	Things map[int]bool
	First  uint32
	// Others counts its entries that name none of them.
	Others int
}

// row is the marks that one node reaches through the same kinds of node.
type row struct {
	holder syntax.Node
	way    string
}

type rowMarks struct {
	first    uint32
	compares bool
	// byEntry holds the things in each child of the holder.
	byEntry map[syntax.Node][]int
}

// maxHeight is how far above a mark its listing may lie, not counting the Alternatives.
const maxHeight = 10

// Listings returns the listings of some marks for which isWanted is true, in the order of the source, and none around another.
// No mark counts for a listing that starts before its floor, which keeps the methods of a class from being one:
//
//	bool isFast() { return mode == FAST; }
//	bool isSlow() { return mode == SLOW; }
func (f *File) Listings(marks []Mark, floor func(pos uint32) uint32, isWanted func(Listing) bool) (found []Listing) {
	rows, order := map[row]*rowMarks{}, []row(nil)
	for _, mark := range marks {
		entry, ok := f.spanning(mark.Pos, mark.Pos+1)
		way, compares, lowest := "", false, floor(mark.Pos)
		for height := 0; ok && height < maxHeight; entry = entry.Parent() {
			holder := entry.Parent()
			if !holder.Ok() || holder.Start() < lowest {
				break
			}
			if field := entry.FieldName(); field == "key" {
				way += field + ":"
			}
			if entry.FieldName() == "condition" && !compares && !oneOf(holder.Kind(), f.kinds.Switches) { // if (mode.equals(FAST))
				way, compares = way+firstWord.FindString(entry.Text()), true
			}
			at := row{holder, way}
			if rows[at] == nil {
				rows[at], order = &rowMarks{first: mark.Pos, compares: compares, byEntry: map[syntax.Node][]int{}}, append(order, at)
			}
			rows[at].byEntry[entry] = append(rows[at].byEntry[entry], mark.Thing)
			if !compares && isComparison(holder) { // the tests of one chain have one subject
				text := holder.Text()
				way, compares = way+text[:entry.Start()-holder.Start()]+text[entry.End()-holder.Start():], true
			}
			if !oneOf(holder.Kind(), f.kinds.Alternatives) {
				way, height = way+holder.Kind()+" ", height+1
			}
		}
	}
	for _, at := range order {
		if l, ok := f.listing(at.holder, rows[at]); ok && isWanted(l) {
			found = append(found, l)
		}
	}
	slices.SortStableFunc(found, func(a, b Listing) int { return int(a.End) - int(b.End) })
	var innermost []Listing
	for _, l := range found {
		if len(innermost) == 0 || innermost[len(innermost)-1].End <= l.Start {
			innermost = append(innermost, l)
		}
	}
	return innermost
}

var firstWord = regexp.MustCompile(`\w+`)

func isComparison(n syntax.Node) bool {
	isWhole := n.Count() == 2 && n.Start() <= n.First().Start() && n.First().End() <= n.Last().Start() && n.Last().End() <= n.End()
	return isWhole && slices.ContainsFunc([]string{"==", "===", "!=", "!==", "is", "instanceof"}, n.Has)
}

// makesTable matches what stands before the arguments of a call that is a table: mapOf, Map.of, Arrays.asList.
var makesTable = regexp.MustCompile(`(?:\.of|Of|\.ofEntries|\.asList)(?:<[^()]*>)?$`)

func (f *File) listing(holder syntax.Node, marks *rowMarks) (Listing, bool) {
	whole, l := holder, Listing{Form: List, Things: map[int]bool{}, First: marks.first}
	isNested := oneOf(holder.Kind(), f.kinds.Alternatives)
	switch before := f.tree.Source[holder.Start()-min(holder.Start(), 80) : holder.Start()]; {
	case oneOf(holder.Kind(), f.kinds.Switches):
		l.Form = Switch
	case oneOf(holder.Parent().Kind(), f.kinds.Switches) && !marks.compares:
		l.Form, whole = Switch, holder.Parent()
	case oneOf(holder.Kind(), f.kinds.Tables), makesTable.Match(before):
		l.Form = Table
	case marks.compares:
		l.Form = Chain
	}
	entryKinds := map[string]bool{}
	for entry, things := range marks.byEntry {
		// Two switches that each name some are not one list.
		if l.Form != Switch && !isNested && slices.Min(things) != slices.Max(things) && l.Form != Chain {
			return l, false
		}
		for _, thing := range things {
			l.Things[thing] = true
		}
		entryKinds[entry.Kind()] = true
	}
	for entry := range holder.Children() {
		if entryKinds[entry.Kind()] && marks.byEntry[entry] == nil {
			l.Others++
		}
	}
	l.Start, l.Head, l.End = whole.Start(), whole.Start(), whole.End()
	if l.Form == List || l.Form == Chain {
		l.Head = l.First
	}
	if i := f.index(l.Start); l.Form == Table && i > 0 && f.leaves[i].Text() == "{" && !oneOf(f.leaves[i-1].Text(), ", ( [ {") { // the brace may have a line to itself
		l.Head = f.leaves[i-1].Start()
	}
	return l, len(marks.byEntry) > 1 || l.Form == Switch
}

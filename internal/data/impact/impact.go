// Package impact holds the graph's account of a change: what it alters, what that reaches and what it breaks.
//
// Invariant: these are plain data, complete when they are handed out, and in the same order on every run.
package impact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/symbol"
)

// Change says how a symbol differs between base and head.
type Change string

// The ways in which a symbol changes. The first that fits is reported.
const (
	Added     Change = "added"
	Deleted   Change = "deleted"
	Renamed   Change = "renamed"
	Moved     Change = "moved"
	Signature Change = "signature"
	Body      Change = "body"
	Cosmetic  Change = "cosmetic"
)

// Changed is a symbol that a change alters.
type Changed struct {
	// Symbol is the definition in the head, or in the base when it was deleted; Side says which.
	symbol.Symbol
	Side   change.Side
	Change Change
	// Before is the definition in the base. It is zero for an added symbol.
	Before symbol.Symbol
	// Compatible is true when every use that fitted before still fits, and BodyChanged when it may do something else now.
	Compatible, BodyChanged bool
	// Published is true when it was part of a library's API.
	Published bool
}

// Caller is a use that leads to a changed symbol. Its place is in the head unless Side is Old.
type Caller struct {
	symbol.Caller
	Side change.Side
	// Updated is true when this change also altered the lines of the use.
	Updated bool
}

// Unread is a place that may use a changed symbol. It is in the head unless Side is Old.
type Unread struct {
	symbol.Unread
	Side change.Side
}

// UnreadOn puts unread places on a side.
func UnreadOn(side change.Side, places []symbol.Unread) []Unread {
	return each(places, func(p symbol.Unread) Unread { return Unread{p, side} })
}

// Radius is a changed symbol with all that it reaches.
type Radius struct {
	Changed
	Callers []Caller
	// Unread lists the places that may use it too. It has "no callers" only when both lists are empty.
	Unread    []Unread
	Hierarchy symbol.Hierarchy
	// Tests are the test cases that reach the symbol, and Entries the entry points that do.
	Tests   []symbol.Symbol
	Entries []Entry
	// MoreTests is true when the search for those stopped early, so that others may reach it too.
	MoreTests bool
	// Tested is true when any test code reaches it or may, be that a case or not.
	Tested bool
	Risk   Risk
	// Partial is true when Callers is incomplete.
	Partial bool
}

// IsCallback reports whether the symbol is itself one that only a framework calls.
func (r Radius) IsCallback() bool {
	return slices.ContainsFunc(r.Entries, func(e Entry) bool { return e.EntryKind == Callback && e.Symbol == r.Symbol })
}

// Risk is a score from 0 to 10, with its reasons in words, weightiest first.
type Risk struct {
	Score   int
	Reasons []string
	// Reach holds those of a symbol's reasons that say what depends on it.
	Reach []string
}

// Entry is a place where a program starts to run: a main, an HTTP route, a CLI command or a handler.
type Entry struct {
	symbol.Symbol
	EntryKind EntryKind
	// Label says how it is entered, such as "main" or "GET /users".
	Label string
}

// EntryKind is the kind of an entry point.
type EntryKind string

// The ways into a program. A Handler is run by a framework for a request, a message, an event or a timer.
const (
	Main    EntryKind = "main"
	Route   EntryKind = "route"
	Command EntryKind = "command"
	Handler EntryKind = "handler"
	// Callback is a function that no code calls, and that a library or the language does. Its label says how.
	Callback EntryKind = "callback"
)

// Sibling is code that neither calls a hunk nor is called by it, but bears on it.
type Sibling struct {
	In   symbol.Symbol
	File string
	Line int
	// Why is the relation in words, such as "also writes Context.index" or "twin of line 40".
	Why string
}

// Level is how sure a check is.
type Level string

// The levels of a check. A Break has exact evidence; anything less sure is a Warning.
const (
	Break   Level = "break"
	Warning Level = "warning"
)

// Place is a line on one side of a change.
type Place struct {
	File string
	Line int
	Side change.Side
}

// The rules whose checks a briefing treats apart.
const (
	UntestedChange    = "untested-change"
	RemovedPublicName = "removed-public-name"
)

// Check is something that the graph found wrong with a change.
type Check struct {
	Rule  string
	Level Level
	// Place is what is broken, which is often outside the diff. Cause is the changed line that breaks it.
	Place
	Cause   Place
	Symbol  string
	Message string
	// OnTrunk is true when only the trunk has the broken line, which is then numbered as it would be once merged.
	OnTrunk bool
	// Repo names the other repository that Place lies in, or is "".
	Repo string
}

// BreaksOnMerge is the rule of what breaks only once a change is merged with its trunk.
const BreaksOnMerge = "breaks-on-merge"

const onceMerged = "once merged with "

// OnceMerged returns the message of a [BreaksOnMerge] check.
func OnceMerged(branch, finding string) string { return onceMerged + branch + ": " + finding }

// Finding returns the message without the branch that it is about.
func (c Check) Finding() string {
	if _, finding, ok := strings.Cut(c.Message, ": "); ok && strings.HasPrefix(c.Message, onceMerged) {
		return finding
	}
	return c.Message
}

// InChange returns the check at a place that the change's own two sides have: a line of the trunk or of another
// repository gives way to its cause.
func (c Check) InChange() Check {
	if c.OnTrunk || c.Repo != "" {
		c.Message = fmt.Sprintf("%s (%s:%d)", c.Message, symbol.PathIn(c.Repo, c.File), c.Line)
		c.Place, c.OnTrunk, c.Repo = c.Cause, false, ""
	}
	return c
}

// File is the graph's account of one changed file.
type File struct {
	*change.File
	// Analysed is false when the graph could not read the file: its callers are unknown, not absent.
	Analysed bool
	// Unscored is true when the file may hold logic that no risk covers. Its Risk is then unknown, not low.
	Unscored bool
	// TopLevel is true when code outside every definition changed, by more than comments and layout.
	TopLevel bool
	Risk     int
	// Uncovered lists the added lines that a coverage profile says no test ran.
	Uncovered []int
}

// Report is the impact of a whole change.
type Report struct {
	Files   []File
	Symbols []Radius
	Checks  []Check
	// Muted counts the checks that the team's settings left out.
	Muted     int
	Risk      Risk
	Contracts []Contract
	Chapters  []Chapter
	// Start lists up to three places to begin reading.
	Start []Start
	// ReadingOrder lists the changed paths with definitions before their users.
	ReadingOrder []string
	// TestCommands run just the tests that reach the change.
	TestCommands []string
	// Notes are what the user should know about this report, a sentence each.
	Notes   []string
	Partial bool
}

// Unscored lists the changed files that may hold logic and that the report's risk does not cover, sorted by path.
func (r *Report) Unscored() (paths []string) {
	for _, f := range r.Files {
		if f.Unscored {
			paths = append(paths, f.Path)
		}
	}
	slices.Sort(paths)
	return paths
}

// UnreadAtRisk lists, sorted, the unread places of the head that the change may break: those of the symbols whose form it alters.
func (r *Report) UnreadAtRisk() (places []Unread) {
	for _, s := range r.Symbols {
		if s.Change != Body && s.Change != Cosmetic && s.Change != Added {
			places = append(places, s.Unread...)
		}
	}
	places = slices.DeleteFunc(places, func(u Unread) bool { return u.Side == change.Old })
	slices.SortFunc(places, func(a, b Unread) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Why, b.Why))
	})
	return slices.Compact(places)
}

// Package intent lists what a pane, a dialog or a part of the explorer can ask the root model for.
//
// Invariant: an intent is data, never a function. So the root's route method shows all that can happen.
package intent

import (
	"ripple/internal/app"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/llm"
)

// Intent is one of this package's types, or nil for nothing.
type Intent interface{ intent() }

// Close asks to close the dialog or page on top, and then for Then, which may be nil.
type Close struct{ Then Intent }

// Run asks to run an action by its name.
type Run struct{ Action string }

// Arrange asks to size the panes now, because the next step depends on their sizes.
type Arrange struct{}

// Input reports an event in a field in which the user types.
type Input struct {
	Field Field
	Event Event
	Text  string
}

// Field says what typed text is for.
type Field int

// The fields.
const (
	NoField Field = iota
	SearchField
	FilterField
	GrepField
	FinderField
	DraftField
	PathField
)

// Event is what the user did in a field.
type Event int

// The events.
const (
	Edited Event = iota
	Entered
	Cancelled
)

// Compose asks to go on with the open box's text in the user's editor.
type Compose struct{}

// Saved says that the saved review has been read anew, and may have changed.
type Saved struct{}

// Loaded asks to drop what was derived from the change that was on screen. Reload is true if it is still the same change.
type Loaded struct{ Reload bool }

// OpenCommit asks for one commit, counted from 1, or for the whole change with 0.
type OpenCommit struct{ Number int }

// OpenRound asks for what is new since a round of review, or for the whole change with 0.
type OpenRound struct{ Number int }

// OpenBase asks to compare the branch with a revision, or for "" with its own parent.
type OpenBase struct{ Revision string }

// OpenRequest asks for a pull or merge request in place of the change.
type OpenRequest struct{ Number int }

func (OpenRequest) intent() {}

// Show asks for the code at a place: in the diff if it is part of the change, else in a view of its own.
type Show struct {
	impact.Place
	// Name is the word to mark on that line, and Note says why the place matters.
	Name, Note string
}

// Reveal asks to move from the list of files into a file's diff.
type Reveal struct{ File string }

// JumpToFile asks to go to a changed file, even if the filter hides it, so that Back returns.
type JumpToFile struct{ Path string }

// JumpToLine is like [JumpToFile] for the hunk nearest to a line.
type JumpToLine struct{ Place impact.Place }

// OpenChapter asks for the start of a chapter, counted from 0.
type OpenChapter struct{ Index int }

func (OpenChapter) intent() {}

// GoToLine asks for a line of the file in view.
type GoToLine struct{ Line int }

// PlaceCards asks to put the cards under their lines again, because other code is in view.
type PlaceCards struct{}

// ShowCard asks to go to a finding or a thread.
type ShowCard struct{ ID string }

// Callers asks for the callers of a symbol. The impact pane takes the answer by its ID.
type Callers struct {
	ID   int
	Of   symbol.Symbol
	Side change.Side
}

// References asks for the list of a symbol's uses.
type References struct {
	Of   symbol.Symbol
	Side change.Side
}

// Grep asks for the lines of the repository that have a word.
type Grep struct{ Word string }

// ReviewAll asks to send the whole change to the model, now that the user has agreed.
type ReviewAll struct{ Mode llm.Mode }

// ChooseProvider asks for a provider's models, in the set-up.
type ChooseProvider struct{ Name string }

// ChooseModel asks to save the user's model, as PROVIDER/NAME.
type ChooseModel struct{ Name string }

func (ChooseProvider) intent() {}
func (ChooseModel) intent()    {}

// Copy asks to put text on the clipboard. What names it in the notice.
type Copy struct{ What, Text string }

// Verdict asks to go on with posting the review, with this verdict.
type Verdict struct{ Verdict finding.Verdict }

// Post asks to send what was previewed to the forge.
type Post struct{ Plan *app.Plan }

// PreviewTheme asks to show a theme.
type PreviewTheme struct{ Name string }

// ChooseTheme asks to keep a theme.
type ChooseTheme struct{ Name string }

func (Close) intent()        {}
func (Run) intent()          {}
func (Arrange) intent()      {}
func (Input) intent()        {}
func (Compose) intent()      {}
func (Saved) intent()        {}
func (Loaded) intent()       {}
func (OpenCommit) intent()   {}
func (OpenRound) intent()    {}
func (OpenBase) intent()     {}
func (Show) intent()         {}
func (Reveal) intent()       {}
func (JumpToFile) intent()   {}
func (JumpToLine) intent()   {}
func (GoToLine) intent()     {}
func (PlaceCards) intent()   {}
func (ShowCard) intent()     {}
func (Callers) intent()      {}
func (References) intent()   {}
func (Grep) intent()         {}
func (ReviewAll) intent()    {}
func (Copy) intent()         {}
func (Verdict) intent()      {}
func (Post) intent()         {}
func (PreviewTheme) intent() {}
func (ChooseTheme) intent()  {}

// Package settings holds what a review by a model goes by, once it has been read from files, variables and flags.
package settings

import (
	"fmt"
	"time"

	"ripple/internal/data/change"
)

// Review is the settings of a review by a model.
type Review struct {
	// Model reviews, and Embedding ranks code by meaning. Neither is used until it is named.
	Model, Embedding Endpoint
	// Context is the context mode, and Budget the most tokens that a hunk's context may take.
	Context string
	Budget  int
	// ReplyTokens is the most tokens of one reply, thinking included, or 0 to leave that to the provider.
	ReplyTokens int
	// Verify turns the second pass over findings on, and Tools the model's access to the graph.
	Verify, Tools bool
	// Parallel is how many requests may run at once.
	Parallel int
	// Timeout is how long a model may stay silent.
	Timeout time.Duration
	// Rules is the path of the team's review conventions, from the repository's root.
	Rules string
	// NeverSend is the user's own list.
	NeverSend NeverSend
	// TeamLists reads the team's list from each version of its file that bears on a change, the head's first.
	TeamLists func(*change.Change) ([]NeverSend, error)
}

// NeverSend is one file's list of gitignore patterns, for the files that no model may see.
type NeverSend struct {
	Patterns []string
	// Place is where the list was written, as FILE:LINE.
	Place string
}

// Errorf words what is wrong with one of the patterns.
func (n NeverSend) Errorf(pattern, cause, remedy string) error {
	return fmt.Errorf("%s: the never_send pattern %q %s; %s", n.Place, pattern, cause, remedy)
}

package symbol

// Unread is a place that spells a symbol's name in code that the graph could not read or bind. It may be a use.
type Unread struct {
	File string
	Line int
	Why  Gap
}

// Gap says in a few words why the graph cannot see some code.
type Gap string

// The reasons why code is unread. A manifest that is missing or unreadable gives one that names it.
const (
	Unsupported Gap = "language not supported"
	ParseError  Gap = "parse error"
	Conflict    Gap = "conflict markers"
	TooLarge    Gap = "file too large"
	Unreadable  Gap = "file could not be read"
	Markup      Gap = "in markup"
	// Unbound is a name that was parsed and leads nowhere known.
	Unbound Gap = "name not resolved"
	// Fault is a file on which ripple itself failed.
	Fault Gap = "ripple failed on this file"
)

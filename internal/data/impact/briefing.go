package impact

import "ripple/internal/data/change"

// ContractKind says who depends on a contract.
type ContractKind string

// The kinds of contract.
const (
	RouteContract      ContractKind = "route"
	SchemaContract     ContractKind = "schema"
	ConfigContract     ContractKind = "config"
	DependencyContract ContractKind = "dependency"
	EventContract      ContractKind = "event"
	APIContract        ContractKind = "api"
)

// ContractChange says what happens to a contract.
type ContractChange string

// What can happen to a contract.
const (
	ContractAdded   ContractChange = "added"
	ContractRemoved ContractChange = "removed"
	ContractChanged ContractChange = "changed"
)

// Verb returns "adds", "removes" or "changes".
func (c ContractChange) Verb() string {
	return map[ContractChange]string{ContractAdded: "adds", ContractRemoved: "removes", ContractChanged: "changes"}[c]
}

// Contract is something that the change does to those who depend on the program.
type Contract struct {
	Kind   ContractKind
	Change ContractChange
	// Name is as its users write it, such as "GET /carts/{id}", "orders.total" or "SMTP_HOST".
	Name string
	Place
	// Breaking is true when what worked before must now be changed too.
	Breaking bool
	Note     string
}

// String words the contract, such as "removes the route GET /carts".
func (c Contract) String() string { return c.Change.Verb() + " " + c.Subject() }

// Subject words what the contract is about, such as "the route GET /carts".
func (c Contract) Subject() string {
	noun := map[ContractKind]string{
		RouteContract: "the route ", ConfigContract: "the setting ", DependencyContract: "the dependency ", EventContract: "the event ", APIContract: "the public ",
	}[c.Kind]
	if c.Kind == SchemaContract {
		return c.Name + " in the schema"
	}
	return noun + c.Name
}

// Chapter is some hunks that belong together, in the order in which to read them.
type Chapter struct {
	Title string
	// Mechanical is true when reading one hunk is as good as reading all, as in a rename.
	Mechanical bool
	// Repeated is true when it is mechanical only because one edit is made many times. That edit may still be wrong.
	Repeated bool
	// ExceptionTo is the title of the mechanical chapter whose pattern its hunks nearly follow, but not quite, or "".
	ExceptionTo string
	Parts       []Part
}

// Part is one hunk, or the whole of a file that has none, such as a picture or one that only moved.
type Part struct {
	// Place is the first line that it adds, else the first that it deletes.
	Place
	Of *change.File
	// Hunk is nil for a whole file, and otherwise the hunk at Index in the file's diff.
	Hunk  *change.Hunk
	Index int
}

// Holds reports whether a place lies in the hunk, context included.
func (p Part) Holds(at Place) bool {
	switch {
	case p.Hunk == nil || at.File != p.Of.PathOn(at.Side):
		return false
	case at.Side == change.Old:
		return p.Hunk.OldStart <= at.Line && at.Line < p.Hunk.OldStart+p.Hunk.OldLines
	}
	return p.Hunk.NewStart <= at.Line && at.Line < p.Hunk.NewStart+p.Hunk.NewLines
}

// Paths lists the chapter's files, in its order.
func (c Chapter) Paths() (paths []string) {
	for i, p := range c.Parts {
		if i == 0 || p.Of != c.Parts[i-1].Of {
			paths = append(paths, p.Of.Path)
		}
	}
	return paths
}

// Start is a place to begin reading, with the reason.
type Start struct {
	Place
	Why string
}

type lineJSON struct {
	File string      `json:"file"`
	Line int         `json:"line"`
	Side change.Side `json:"side"`
}

type contractJSON struct {
	Kind   ContractKind   `json:"kind"`
	Change ContractChange `json:"change"`
	Name   string         `json:"name"`
	lineJSON
	Breaking bool   `json:"breaking"`
	Note     string `json:"note"`
}

type chapterJSON struct {
	Title      string     `json:"title"`
	Mechanical bool       `json:"mechanical"`
	Hunks      []lineJSON `json:"hunks"`
	Files      []string   `json:"files"`
}

type startJSON struct {
	lineJSON
	Why string `json:"why"`
}

func (c Contract) json() contractJSON {
	return contractJSON{c.Kind, c.Change, c.Name, lineJSON(c.Place), c.Breaking, c.Note}
}

func (c Chapter) json() chapterJSON {
	j := chapterJSON{c.Title, c.Mechanical, []lineJSON{}, c.Paths()}
	for _, p := range c.Parts {
		if p.Hunk != nil {
			j.Hunks = append(j.Hunks, lineJSON(p.Place))
		}
	}
	return j
}

func (s Start) json() startJSON { return startJSON{lineJSON(s.Place), s.Why} }

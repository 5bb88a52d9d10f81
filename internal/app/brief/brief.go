// Package brief words a report as a briefing: what a colleague would tell you first about a change.
//
// Invariant: the terminal, the explorer, the page and the export all show these same sentences. They hold
// untrusted text, which each of those must make safe in its own way.
package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/internal/data/text"
)

// Briefing is the account of one change.
type Briefing struct {
	// Title says what is compared with what, Figures how large the change is, and Risk how much depends on it.
	Title, Figures, Risk string
	// Sections has none that is empty.
	Sections []Section
}

// The titles of the sections, in their order.
const (
	Intent    = "The author says"
	Checks    = "Checks"
	Contracts = "Contracts"
	Chapters  = "Chapters"
	Start     = "Start here"
	Unseen    = "Not seen"
)

// Section is a list under a title.
type Section struct {
	Title string
	Items []Item
	// More counts the items that were left out.
	More int
	// digest, if not nil, says the same in fewer items.
	digest []Item
}

// Item is one line.
type Item struct {
	// Place has no File if the item is about none. If Located, the line starts with it.
	impact.Place
	Located bool
	Text    string
	// Urgent marks what breaks something, and Quiet what can be skipped.
	Urgent, Quiet bool
}

func (i Item) String() string {
	if i.Located {
		return fmt.Sprintf("%s:%d: %s", i.File, i.Line, i.Text)
	}
	return i.Text
}

// Of returns the whole briefing on a change.
func Of(c *change.Change, r *impact.Report) Briefing {
	b := Briefing{Title: c.Title, Risk: fmt.Sprintf("Risk %d/10", r.Risk.Score)}
	b.Figures = fmt.Sprintf("%s, %s changed; %s", text.Count(len(r.Files), "file"), text.Count(len(r.Symbols), "symbol"), Tally(r.Checks))
	if len(r.Unscored()) > 0 && r.Risk.Score < 10 {
		b.Risk += " or more"
	}
	b.Sections = append([]Section{intent(c), checks(r)}, Findings(r)...)
	b.Sections = slices.DeleteFunc(b.Sections, func(s Section) bool { return len(s.Items) == 0 })
	return b
}

// Findings returns the sections that follow the checks. Some may be empty.
func Findings(r *impact.Report) []Section {
	return []Section{contracts(r), chapters(r), starts(r), unseen(r)}
}

// Short returns the briefing cut to one screen.
func (b Briefing) Short() Briefing {
	b.Sections = slices.Clone(b.Sections)
	for i, s := range b.Sections {
		b.Sections[i] = s.Short()
	}
	return b
}

// Short returns the start of a section. It never leaves out just one item, since saying so takes a line too.
func (s Section) Short() Section {
	most := map[string]int{Intent: 2, Checks: 3, Contracts: 4, Chapters: 5, Start: 3, Unseen: 4}[s.Title]
	if len(s.Items) > most+1 && s.digest != nil {
		s.Items = s.digest
	}
	if len(s.Items) > most+1 {
		s.Items, s.More = s.Items[:most], len(s.Items)-most
	}
	return s
}

// Tally counts checks by their level.
func Tally(checks []impact.Check) string {
	levels := map[impact.Level]int{}
	for _, c := range checks {
		levels[c.Level]++
	}
	return text.Count(levels[impact.Break], "break") + ", " + text.Count(levels[impact.Warning], "warning")
}

// intent lists the subjects of the commits that the title does not give.
// A merge counts only if it stands alone, and then by the first line of its body.
func intent(c *change.Change) Section {
	s := Section{Title: Intent}
	if c.Commits == nil {
		return s
	}
	commits, _ := c.Commits() // the briefing stands without them
	seen := map[string]bool{"": true}
	for _, commit := range commits {
		subject := commit.Subject
		if strings.HasPrefix(subject, "Merge ") {
			if len(commits) > 1 {
				continue
			}
			subject, _, _ = strings.Cut(cmp.Or(strings.TrimSpace(commit.Body), subject), "\n")
		}
		if !seen[subject] && !strings.HasSuffix(c.Title, " "+subject) {
			seen[subject], s.Items = true, append(s.Items, Item{Text: subject})
		}
	}
	return s
}

func checks(r *impact.Report) Section {
	s := Section{Title: Checks}
	for _, c := range r.Checks {
		c.File = symbol.PathIn(c.Repo, c.File)
		s.Items = append(s.Items, Item{Place: c.Place, Located: true, Text: fmt.Sprintf("%s: %s [%s]", c.Level, c.Message, c.Rule), Urgent: c.Level == impact.Break})
	}
	return s
}

func contracts(r *impact.Report) Section {
	s, warned := Section{Title: Contracts}, map[impact.Place]bool{}
	for _, c := range r.Checks {
		warned[c.Place] = warned[c.Place] || c.Rule == impact.RemovedPublicName
	}
	var groups [][]impact.Contract
	index := map[impact.Contract]int{}
	for _, c := range r.Contracts {
		if c.Change == impact.ContractRemoved && warned[c.Place] { // its check has said so
			continue
		}
		alike := impact.Contract{Kind: c.Kind, Change: c.Change, Breaking: c.Breaking}
		if _, known := index[alike]; !known {
			index[alike], groups = len(groups), append(groups, nil)
		}
		s.Items, groups[index[alike]] = append(s.Items, contractItem(c)), append(groups[index[alike]], c)
	}
	for _, group := range groups {
		s.digest = append(s.digest, contractItem(group...))
	}
	return s
}

// contractItem words one contract, or several that are alike.
func contractItem(alike ...impact.Contract) Item {
	c := alike[0]
	item := Item{Place: c.Place, Text: c.String(), Urgent: c.Breaking}
	if len(alike) > 1 {
		var names []string
		for _, other := range alike {
			names = append(names, other.Name)
		}
		plural := map[impact.ContractKind]string{
			impact.RouteContract: "routes", impact.SchemaContract: "tables or columns", impact.ConfigContract: "settings",
			impact.DependencyContract: "dependencies", impact.EventContract: "events", impact.APIContract: "public names",
		}[c.Kind]
		item.Text = fmt.Sprintf("%s %d %s: %s", c.Change.Verb(), len(alike), plural, firstFew(names))
	} else if c.Note != "" {
		item.Text += " (" + c.Note + ")"
	}
	if c.Breaking {
		item.Text = "breaking: " + item.Text
	}
	return item
}

func chapters(r *impact.Report) Section {
	s := Section{Title: Chapters}
	for i, c := range r.Chapters {
		s.Items = append(s.Items, Item{Place: c.Parts[0].Place, Text: fmt.Sprintf("%d. %s (%s)", i+1, c.Title, Extent(c)), Urgent: c.ExceptionTo != "", Quiet: c.Mechanical})
	}
	return s
}

// Extent says how much there is to read in a chapter, such as "3 files, +20 -4".
func Extent(c impact.Chapter) string {
	lines := map[change.Op]int{}
	for _, p := range c.Parts {
		for i := 0; p.Hunk != nil && i < len(p.Hunk.Lines); i++ {
			lines[p.Hunk.Lines[i].Op]++
		}
	}
	files := text.Count(len(c.Paths()), "file")
	switch {
	case c.Mechanical:
		return "mechanical, " + files
	case len(lines) == 0:
		return files
	}
	return fmt.Sprintf("%s, +%d -%d", files, lines[change.Add], lines[change.Delete])
}

func starts(r *impact.Report) Section {
	s := Section{Title: Start}
	for _, start := range r.Start {
		s.Items = append(s.Items, Item{Place: start.Place, Located: true, Text: start.Why})
	}
	return s
}

func unseen(r *impact.Report) Section {
	s := Section{Title: Unseen}
	add := func(format string, args ...any) { s.Items = append(s.Items, Item{Text: fmt.Sprintf(format, args...)}) }
	if unscored := r.Unscored(); len(unscored) > 0 {
		add("unscored: %s", firstFew(unscored))
	}
	var places []string
	for _, u := range r.UnreadAtRisk() {
		places = append(places, fmt.Sprintf("%s:%d", u.File, u.Line))
	}
	if len(places) > 0 {
		add("unread, and may use what changed: %s", firstFew(places))
	}
	if r.Partial {
		add("the search was cut short, so there may be more callers and breaks")
	}
	if r.Muted > 0 {
		add("%s turned off in .ripple.toml", text.Count(r.Muted, "check"))
	}
	return s
}

func firstFew(names []string) string { return text.Some(names, 3) }

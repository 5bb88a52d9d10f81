package prompt

import (
	"fmt"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/llm/internal/source"
	"ripple/llm/tokens"
)

// The tokens kept back for the list of what was left out, and for the words of the hunk's heading.
const (
	omissionRoom = 50
	titleRoom    = 30
)

// span is a run of lines, both ends included.
type span struct{ start, end int }

// excerpt says where some wanted lines lie, and why they are wanted.
type excerpt struct {
	role  Role
	side  change.Side
	file  string
	title string
}

// page is a prompt in the making. It takes what it is offered, in order, for as long as its room lasts.
type page struct {
	files *source.Files
	room  int
	// sections starts with the hunk's.
	sections []*section
	notes    []string
	shown    map[line]*section
	missed   []miss
	costs    map[string]int
}

type line struct {
	side   change.Side
	file   string
	number int
}

// miss is something that did not fit, under the name by which the model could ask for it.
type miss struct {
	name string
	excerpt
	span
}

func newPage(files *source.Files, unit Unit, room int) (*page, error) {
	rows, err := hunkRows(files, unit)
	if err != nil {
		return nil, err
	}
	s := &section{excerpt: excerpt{Hunk, change.New, unit.File.Path, hunkTitle(unit)}, rows: rows, oldFile: unit.File.PathOn(change.Old)}
	p := &page{files: files, sections: []*section{s}, shown: map[line]*section{}, costs: map[string]int{}}
	p.room = room - omissionRoom - p.cost(s)
	for _, l := range unit.Hunk.Lines {
		p.shown[line{change.New, s.file, l.New}], p.shown[line{change.Old, s.oldFile, l.Old}] = s, s
	}
	return p, nil
}

func hunkTitle(unit Unit) string {
	title := "the hunk to review"
	switch unit.File.Status {
	case change.Added, change.Deleted:
		title += fmt.Sprintf("; the file is %s", unit.File.Status)
	case change.Renamed:
		title += "; the file was " + unit.File.OldPath
	}
	if unit.Parts > 1 {
		title += fmt.Sprintf("; part %d of %d, the others are reviewed apart", unit.Part, unit.Parts)
	}
	return title
}

// add shows all of the spans if they fit, and reports whether they are shown. Lines that overlap a section join it.
func (p *page) add(e excerpt, spans ...span) bool {
	lines, err := p.files.Lines(e.side, e.file)
	if err != nil {
		return false
	}
	var home *section
	var fresh []row
	for _, s := range spans {
		for n := max(s.start, 1); n <= min(s.end, len(lines)); n++ {
			if in := p.shown[line{e.side, e.file, n}]; in == nil {
				fresh = append(fresh, row{number: n, at: n, op: change.Keep, text: lines[n-1], role: e.role})
			} else if home == nil && in.side == e.side {
				home = in
			}
		}
	}
	if len(fresh) == 0 {
		return true
	}
	if len(fresh) > p.room { // a line takes a token at the least
		return false
	}
	return p.place(e, home, fresh)
}

func (p *page) place(e excerpt, home *section, fresh []row) bool {
	grown, spent := &section{excerpt: e}, 0
	grown.title = p.files.Prose(e.title)
	if home != nil {
		*grown, spent = *home, p.cost(home)
	}
	grown.rows = mergeRows(grown.rows, fresh)
	cost := p.cost(grown) - spent
	if cost > p.room {
		return false
	}
	p.room -= cost
	if home == nil {
		home = new(section)
		p.sections = append(p.sections, home)
	}
	*home = *grown
	for _, r := range fresh {
		p.shown[line{e.side, e.file, r.number}] = home
	}
	return true
}

// cost sums a section's lines one by one. A token never spans two of them, so the sum is not too low.
func (p *page) cost(s *section) int {
	total := 1
	for _, text := range s.render(true) {
		n, known := p.costs[text]
		if !known {
			n = tokens.Count(text + "\n")
			p.costs[text] = n
		}
		total += n
	}
	return total
}

// note adds some prose if it fits, and reports whether it did.
func (p *page) note(text string) bool {
	text = p.files.Prose(text)
	cost := tokens.Count(text + "\n\n")
	if cost > p.room {
		return false
	}
	p.room, p.notes = p.room-cost, append(p.notes, text)
	return true
}

// miss records something that did not fit. With the zero span it stays missing whatever is added later.
func (p *page) miss(name string, e excerpt, lines span) {
	if !p.files.Withheld(e.file) {
		p.missed = append(p.missed, miss{p.files.Prose(name), e, lines})
	}
}

// omitted names what was wanted and is not there in full.
func (p *page) omitted() []string {
	names := []string{}
	for _, m := range p.missed {
		if !p.shows(m.side, m.file, m.span) && !slices.Contains(names, m.name) {
			names = append(names, m.name)
		}
	}
	return names
}

func (p *page) shows(side change.Side, file string, s span) bool {
	for n := s.start; n <= s.end; n++ {
		if p.shown[line{side, file, n}] == nil {
			return false
		}
	}
	return true
}

func (p *page) render(numbered bool) string {
	var parts []string
	for _, s := range p.sections {
		parts = append(parts, strings.Join(s.render(numbered), "\n"))
	}
	parts = slices.Insert(parts, 1, p.notes...)
	return join(append(parts, p.omissions())...)
}

// omissions lists what was left out, as far as the room kept for that allows.
func (p *page) omissions() string {
	const lead, leadRoom = "Left out to fit the budget: ", 16
	names := p.omitted()
	n := tokens.Fit(names, omissionRoom+max(p.room, 0)-leadRoom-len(names[:min(len(names), 12)]))
	switch n = min(n, 12); {
	case len(names) == 0:
		return ""
	case n == 0:
		return fmt.Sprintf("%s%d pieces.", lead, len(names))
	case n < len(names):
		return fmt.Sprintf("%s%s; and %d more.", lead, strings.Join(names[:n], "; "), len(names)-n)
	}
	return lead + strings.Join(names, "; ") + "."
}

func (p *page) pieces() []Piece {
	var pieces []Piece
	for _, s := range p.sections {
		pieces = append(pieces, s.pieces()...)
	}
	return pieces
}

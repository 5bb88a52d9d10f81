package prompt

import (
	"fmt"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/llm/internal/evidence"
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
	// sections starts with those of the hunks, one a file.
	sections []*section
	notes    []string
	// asides are notes that the fingerprint leaves out.
	asides []string
	shown  map[line]*section
	missed []miss
	costs  map[string]int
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

func newPage(files *source.Files, batch Batch, room int) (*page, error) {
	p := &page{files: files, shown: map[line]*section{}, costs: map[string]int{}, room: room - omissionRoom}
	for _, unit := range batch.Units {
		rows, err := hunkRows(files, unit)
		if err != nil {
			return nil, err
		}
		s := p.hunksOf(unit.File.Path)
		if s == nil {
			s = &section{excerpt: excerpt{Hunk, change.New, unit.File.Path, hunkTitle(unit)}, oldFile: unit.File.PathOn(change.Old)}
			p.sections = append(p.sections, s)
		}
		s.rows = mergeRows(s.rows, rows)
		for _, l := range unit.Hunk.Lines {
			p.shown[line{change.New, s.file, l.New}], p.shown[line{change.Old, s.oldFile, l.Old}] = s, s
		}
	}
	for _, s := range p.sections {
		p.room -= p.cost(s)
	}
	return p, nil
}

// hunksOf returns the section of a file's hunks, or nil.
func (p *page) hunksOf(file string) *section {
	if i := slices.IndexFunc(p.sections, func(s *section) bool { return s.role == Hunk && s.file == file }); i >= 0 {
		return p.sections[i]
	}
	return nil
}

func hunkTitle(unit Unit) string {
	title := "to review"
	switch unit.File.Status {
	case change.Added, change.Deleted:
		title += fmt.Sprintf("; the file is %s", unit.File.Status)
	case change.Renamed:
		title += "; the file was " + unit.File.OldPath
	}
	if unit.Parts > 1 {
		title += fmt.Sprintf("; part %d of %d of a hunk, the others are reviewed apart", unit.Part, unit.Parts)
	}
	return title
}

// add shows all of the spans if they fit, and reports whether they are shown. Lines that overlap a section join it.
func (p *page) add(e excerpt, spans ...span) bool { return p.addTo(nil, e, spans...) }

// addToHunks is like add, and puts the lines among a file's hunks if the page has any.
func (p *page) addToHunks(file string, spans ...span) bool {
	return p.addTo(p.hunksOf(file), excerpt{evidence.Enclosing, change.New, file, "around the lines in question"}, spans...)
}

func (p *page) addTo(home *section, e excerpt, spans ...span) bool {
	lines, err := p.files.Lines(e.side, e.file)
	if err != nil {
		return false
	}
	var fresh []row
	for _, s := range spans {
		for n := max(s.start, 1); n <= min(s.end, len(lines)); n++ {
			if in := p.shown[line{e.side, e.file, n}]; in == nil {
				isNew := e.side == change.New && !source.IsFiller(lines[n-1]) && p.files.IsAdded(e.file, n)
				fresh = append(fresh, row{number: n, at: n, op: change.Keep, isNew: isNew, text: lines[n-1], role: e.role})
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
	if home != nil {
		fresh = append(fresh, p.bridges(home, lines, fresh)...)
	}
	return p.place(e, home, fresh)
}

// bridges returns the blank lines and closing brackets that alone would part fresh rows from a section's.
// They cost little more than the mark of a gap.
func (p *page) bridges(home *section, lines []string, fresh []row) (found []row) {
	const widest = 2 // lines
	for _, end := range []struct {
		row
		step int
	}{{fresh[0], -1}, {fresh[len(fresh)-1], 1}} {
		var between []row
		n := end.number + end.step
		for ; len(between) < widest && n >= 1 && n <= len(lines) && source.IsFiller(lines[n-1]); n += end.step {
			if p.shown[line{home.side, home.file, n}] != nil {
				break
			}
			between = append(between, row{number: n, at: n, op: change.Keep, text: lines[n-1], role: end.role})
		}
		if p.shown[line{home.side, home.file, n}] == home {
			found = append(found, between...)
		}
	}
	return found
}

func (p *page) place(e excerpt, home *section, fresh []row) bool {
	grown, spent := &section{excerpt: e}, 0
	if home != nil {
		*grown, spent = *home, p.cost(home)
	} else {
		grown.title = p.files.Prose(e.title)
		grown.continues = slices.ContainsFunc(p.sections, grown.sharesHeading)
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
func (p *page) note(text string) bool { return p.addProse(&p.notes, text) }

// aside is like note, for what is no reason to ask again when it changes.
func (p *page) aside(text string) bool { return p.addProse(&p.asides, text) }

func (p *page) addProse(to *[]string, text string) bool {
	text = p.files.Prose(text)
	cost := tokens.Count(text + "\n\n")
	if cost > p.room {
		return false
	}
	p.room, *to = p.room-cost, append(*to, text)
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

// render returns the hunks, the notes, and then the context file by file. If full is false, it returns the fingerprint.
func (p *page) render(full bool) string {
	var hunks, context []string
	for _, first := range p.sections {
		switch {
		case first.role == Hunk:
			hunks = append(hunks, strings.Join(first.render(full), "\n"))
		case !first.continues:
			lines := first.render(full)
			rest := slices.DeleteFunc(slices.Clone(p.sections), func(s *section) bool { return s == first || !first.sharesHeading(s) })
			slices.SortStableFunc(rest, func(a, b *section) int { return a.rows[0].at - b.rows[0].at })
			for _, s := range rest {
				lines = append(lines, s.render(full)...)
			}
			context = append(context, strings.Join(lines, "\n"))
		}
	}
	notes := p.notes
	if full {
		notes = slices.Concat(notes, p.asides)
	}
	return join(slices.Concat(hunks, notes, context, []string{p.omissions()})...)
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

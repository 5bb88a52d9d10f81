package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"ripple/internal/data/change"
	"ripple/internal/data/text"
	"ripple/llm/internal/source"
)

// section is some lines of one file under one heading.
type section struct {
	excerpt
	rows []row
	// oldFile is the path of the deleted rows in the hunk's section, and "" in any other.
	oldFile string
}

// row is one line of a section.
type row struct {
	// number is the line's own, and at the number that it sorts by: for a deleted line, that of the line it precedes.
	number, at int
	op         change.Op
	text       string
	role       Role
}

func (r row) numbered() string { return string(r.op) + strconv.Itoa(r.number) + " " + r.text }

func hunkRows(files *source.Files, unit Unit) ([]row, error) {
	next := unit.Hunk.NewStart
	if unit.Hunk.NewLines == 0 {
		next++
	}
	rows := make([]row, len(unit.Hunk.Lines))
	for i, l := range unit.Hunk.Lines {
		number, code, err := files.HunkLine(unit.File, l)
		if err != nil {
			return nil, err
		}
		rows[i] = row{number: number, at: next, op: l.Op, text: code, role: Hunk}
		if l.Op != change.Delete {
			next++
		}
	}
	return rows, nil
}

// mergeRows returns both lists in one, in the order of the file.
func mergeRows(rows, fresh []row) []row {
	merged := slices.Concat(rows, fresh)
	slices.SortStableFunc(merged, func(a, b row) int { return cmp.Compare(a.at, b.at) })
	return slices.Compact(merged)
}

// follows reports whether row i comes straight after the one before it.
func (s *section) follows(i int) bool {
	before := s.rows[i-1]
	return s.rows[i].at == before.at || s.rows[i].at == before.at+1 && before.op != change.Delete
}

// isBlock reports whether the section is one unbroken definition. Its heading then gives its lines,
// which saves a fifth of its tokens.
func (s *section) isBlock() bool {
	first, last := s.rows[0], s.rows[len(s.rows)-1]
	return s.role != Hunk && s.role != CallSite && s.role != Subject && last.number-first.number == len(s.rows)-1
}

// render returns the section's lines, with no line numbers unless numbered is true.
func (s *section) render(numbered bool) []string {
	block, heading := s.isBlock(), "## "+text.Line(s.file)
	if block && numbered {
		heading += fmt.Sprintf(":%d-%d", s.rows[0].number, s.rows[len(s.rows)-1].number)
	}
	if s.side == change.Old {
		heading += " (old side)"
	}
	lines := []string{heading + ": " + text.Line(s.title)}
	for i, r := range s.rows {
		if i > 0 && !s.follows(i) {
			lines = append(lines, " …")
		}
		switch {
		case block:
			lines = append(lines, r.text)
		case !numbered:
			lines = append(lines, string(r.op)+r.text)
		case r.op == change.Keep:
			lines = append(lines, r.numbered()[1:])
		default:
			lines = append(lines, r.numbered())
		}
	}
	return lines
}

// pieces returns the section's runs of lines that have one role and one side.
func (s *section) pieces() []Piece {
	var pieces []Piece
	for _, r := range s.rows {
		piece := Piece{Role: r.role, File: s.file, Side: s.side, Start: r.number, End: r.number}
		if r.op == change.Delete {
			piece.File, piece.Side = s.oldFile, change.Old
		}
		i := slices.IndexFunc(pieces, func(p Piece) bool { return p.Role == piece.Role && p.Side == piece.Side && p.End+1 == piece.Start })
		if i < 0 {
			pieces = append(pieces, piece)
		} else {
			pieces[i].End++
		}
	}
	return pieces
}

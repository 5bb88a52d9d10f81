package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/text"
	"ripple/llm/internal/source"
)

// section is some lines of one file under one heading.
type section struct {
	excerpt
	rows []row
	// oldFile is the path of the deleted rows in a section of hunks, and "" in any other.
	oldFile string
	// continues is true if an earlier section gives the file's name.
	continues bool
}

// row is one line of a section.
type row struct {
	// number is the line's own, and at the number that it sorts by: for a deleted line, that of the line it precedes.
	number, at int
	op         change.Op
	text       string
	role       Role
	// isNew is true for a line of context that another part of the change adds.
	isNew bool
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

// sharesHeading reports whether both sections are context from one file.
func (s *section) sharesHeading(other *section) bool {
	return s.role != Hunk && other.role != Hunk && s.side == other.side && s.file == other.file
}

// follows reports whether row i comes straight after the one before it.
func (s *section) follows(i int) bool {
	before := s.rows[i-1]
	return s.rows[i].at == before.at || s.rows[i].at == before.at+1 && before.op != change.Delete
}

// isBlock reports whether the section is unbroken and unmarked. Its heading then gives its lines,
// which saves a fifth of its tokens.
func (s *section) isBlock() bool {
	const shortest = 4 // lines
	first, last := s.rows[0], s.rows[len(s.rows)-1]
	isUnbroken := last.number-first.number == len(s.rows)-1 && len(s.rows) >= shortest
	return isUnbroken && s.role != Hunk && s.role != Subject && !slices.ContainsFunc(s.rows, func(r row) bool { return r.isNew })
}

func (s *section) headings(numbered bool) []string {
	file, title := "## "+text.Line(s.file), text.Line(s.title)
	if s.role == Hunk {
		return []string{file + ": " + title}
	}
	if s.side == change.Old {
		file += " (old side)"
	}
	if s.isBlock() && numbered {
		title = fmt.Sprintf("%d-%d %s", s.rows[0].number, s.rows[len(s.rows)-1].number, title)
	}
	if s.continues {
		return []string{"### " + title}
	}
	return []string{file, "### " + title}
}

// render returns the section's lines, with no line numbers unless numbered is true.
func (s *section) render(numbered bool) []string {
	block, lines := s.isBlock(), s.headings(numbered)
	for i, r := range s.rows {
		if i > 0 && !s.follows(i) {
			lines = append(lines, " …")
		}
		mark := strings.TrimSpace(string(r.op))
		if r.isNew {
			mark = "*"
		}
		switch {
		case block:
			lines = append(lines, r.text)
		case numbered:
			lines = append(lines, mark+strconv.Itoa(r.number)+" "+r.text)
		default:
			lines = append(lines, mark+" "+r.text)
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

package document

import (
	"slices"

	"ripple/internal/data/change"
	"ripple/internal/data/symbol"
	"ripple/tui/internal/highlight"
)

// File is all that the explorer knows about a file so far. It fills in as jobs end. Only package shown
// writes to it, on the UI loop; the panes read it.
type File struct {
	*change.File
	// Doc is nil until the file has been read, and stays so if that fails with Err.
	Doc *Doc
	Err error

	Tokens   Sides[[][]highlight.Token]
	Outline  Sides[[]symbol.Symbol]
	Moves    Sides[[]Move]
	Coloured bool
	Outlined bool

	// Uncommitted is zero for a file that is committed as it stands.
	Uncommitted change.Tracking
	// Viewed has an entry for each hunk, or a single one for a file with none.
	Viewed []bool
	// Risk is the graph's score, and Findings the number of findings that are open or accepted.
	Risk, Findings int
	// Uncovered lists, in order, the added lines that no test ran.
	Uncovered []int
}

// Loaded reports whether reading the file has finished or failed.
func (f *File) Loaded() bool { return f.Doc != nil || f.Err != nil }

// HunkViewed reports whether a hunk is marked as viewed.
func (f *File) HunkViewed(hunk int) bool { return hunk < len(f.Viewed) && f.Viewed[hunk] }

// AllViewed reports whether the whole file is marked as viewed.
func (f *File) AllViewed() bool { return len(f.Viewed) > 0 && !slices.Contains(f.Viewed, false) }

// LineTokens returns a line's syntax colours, or none if they are not known yet.
func (f *File) LineTokens(side change.Side, line int) []highlight.Token {
	if tokens := *f.Tokens.On(side); line >= 1 && line <= len(tokens) {
		return tokens[line-1]
	}
	return nil
}

// MoveAt returns the moved block that holds a line.
func (f *File) MoveAt(side change.Side, line int) (Move, bool) {
	for _, move := range *f.Moves.On(side) {
		if move.First <= line && line <= move.Last {
			return move, true
		}
	}
	return Move{}, false
}

// Enclosing returns the innermost function, method or type around a line, else any definition there.
func (f *File) Enclosing(side change.Side, line int) (found symbol.Symbol, ok bool) {
	outline := *f.Outline.On(side)
	for i := range outline {
		s := &outline[i]
		if s.Start > line || s.End < line || s.Kind == symbol.File {
			continue
		}
		scope := s.Kind == symbol.Function || s.Kind == symbol.Method || s.Kind == symbol.Type
		innerScope := scope && s.End-s.Start <= found.End-found.Start
		if !ok || innerScope {
			found, ok = *s, true
		}
	}
	return found, ok
}

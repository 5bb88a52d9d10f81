package host

import (
	"slices"
	"sort"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/markup"
	"ripple/graph/internal/lower"
)

// Code is the translation of a file while it is written. It remembers where each part came from.
type Code struct {
	Source string
	// As, if set, is the extension of the dialect that reads it, such as ".ts".
	As string

	text   []byte
	pieces []piece
	// reached is the offset in the source after the last piece.
	reached int
}

// piece is a part of the translation, from start on, and the source that it stands for. Glue stands for none.
type piece struct {
	start  int
	source markup.Span
}

func (p piece) isGlue() bool { return p.source.Start == p.source.End }

// Add appends parts. A [markup.Span] is copied from the source, a string is glue, and [Spelled] is both.
func (c *Code) Add(parts ...any) {
	for _, part := range parts {
		switch part := part.(type) {
		case string:
			c.add(part, markup.Span{Start: c.reached, End: c.reached})
		case markup.Span:
			if part.End = min(part.End, len(c.Source)); part.Start < part.End {
				c.add(part.In(c.Source), part)
			}
		case Spelled:
			c.add(part.Text, markup.Span{Start: part.Pos, End: part.Pos + 1})
		}
	}
}

// Spelled is a name that the source has at an offset, perhaps in another form, as is-open is for isOpen.
type Spelled struct {
	Text string
	Pos  int
}

func (c *Code) add(text string, source markup.Span) {
	c.pieces, c.text, c.reached = append(c.pieces, piece{len(c.text), source}), append(c.text, text...), source.End
}

// place returns the offset in the source of one in the translation, and whether it lies in glue.
func (c *Code) place(offset uint32) (uint32, bool) {
	i := sort.Search(len(c.pieces), func(i int) bool { return c.pieces[i].start > int(offset) }) - 1
	if i < 0 {
		return 0, true
	}
	p := c.pieces[i]
	at := max(min(p.source.Start+int(offset)-p.start, p.source.End-1), p.source.Start)
	return uint32(max(min(at, len(c.Source)-1), 0)), p.isGlue()
}

func (c *Code) placeEnd(offset uint32) uint32 {
	if offset == 0 {
		return 0
	}
	last, _ := c.place(offset - 1)
	return last + 1
}

// moveBack gives facts their offsets in the source.
func (c *Code) moveBack(f *facts.File, src []byte) {
	f.Lines, f.Decls[0].End = lower.LineStarts(src), uint32(len(src))
	for id := range f.Decls[1:] {
		var isGlue bool
		d := &f.Decls[id+1]
		hasBody := d.Body < d.End
		d.Pos, isGlue = c.place(d.Pos)
		d.Start, _ = c.place(d.Start)
		d.Body, _ = c.place(d.Body)
		d.End = max(c.placeEnd(d.End), d.Pos+1)
		if d.Start = min(d.Start, d.Pos); !hasBody {
			d.Body = d.End
		}
		if d.Body = min(max(d.Body, d.Start), d.End); !isGlue || !d.Is(facts.Listed) {
			continue
		}
		// A wrapper, such as the class around a Razor page, spans the file and has no name for its members to go by.
		d.Flags &^= facts.Listed
		if d.Kind == facts.Type {
			d.Name, d.Start, d.Body, d.End = 0, 0, 0, uint32(len(src))
		}
	}
	f.ByName = slices.DeleteFunc(f.ByName, func(id facts.DeclID) bool { return f.Decls[id].Name == 0 })
	for id := range f.Exprs[1:] {
		var isGlue bool
		x := &f.Exprs[id+1]
		if x.Pos, isGlue = c.place(x.Pos); isGlue {
			x.Role = 0
		}
		x.End = c.placeEnd(x.End)
	}
	for i := range f.Regions {
		r := &f.Regions[i]
		r.Start, _ = c.place(r.Start)
		r.End = c.placeEnd(r.End)
	}
}

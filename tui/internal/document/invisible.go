package document

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"ripple/internal/data/change"
)

// maxInvisibles bounds the characters that are marked on one line.
const maxInvisibles = 200

// Invisibles returns the characters in part of a changed line that need a visible sign, one range for each.
//
// Those are the zero-width characters and unusual spaces. A joiner inside an emoji or a Persian word is left alone,
// and so are plain spaces and tabs, unless nothing else tells the line from its counterpart.
func (d *Doc) Invisibles(side change.Side, line int, part Range) []Range {
	text := d.Text(side, line)
	other, paired := d.counterpart(side, line)
	alike := paired && len(text) <= maxWordDiff && len(other) <= maxWordDiff && appearance(text) == appearance(other)
	var differing Range
	if alike {
		differing = middle(text, other)
	}
	var found []Range
	previous := ' '
	for i, r := range text[part.Start:part.End] {
		at := part.Start + i
		differs := differing.Start <= at && at < differing.End
		shapesText := isJoiner(r) && previous > unicode.MaxASCII && !isInvisible(previous) || r == '\u200d' && previous == '\ufe0f'
		hidden := isInvisible(r) && (differs || !shapesText)
		blankDiffers := differs && (r == ' ' || r == '\t')
		if (hidden || blankDiffers) && len(found) < maxInvisibles {
			found = append(found, Range{at, at + utf8.RuneLen(r)})
		}
		previous = r
	}
	return found
}

// ChangesBOM reports whether a line starts with a byte order mark that the other side lacks.
func (d *Doc) ChangesBOM(side change.Side, line int) bool {
	marks := Sides[bool]{d.Diff.OldBOM, d.Diff.NewBOM}
	return line == 1 && marks.Old != marks.New && *marks.On(side)
}

// appearance returns a line as it looks: without invisible characters or trailing blanks, and with its tabs as spaces.
func appearance(line string) string {
	line = strings.Map(func(r rune) rune {
		switch {
		case !isInvisible(r):
			return r
		case unicode.IsSpace(r):
			return ' '
		}
		return -1
	}, line)
	return strings.TrimRight(strings.ReplaceAll(line, "\t", "    "), " ")
}

// isInvisible reports whether a character takes no room, or passes for a plain space.
func isInvisible(r rune) bool {
	return r > unicode.MaxASCII && unicode.In(r, unicode.Cf, unicode.Zs, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// isJoiner reports whether an invisible character alters how its neighbours are drawn.
func isJoiner(r rune) bool {
	return r > unicode.MaxASCII && unicode.In(r, unicode.Join_Control, unicode.Variation_Selector)
}

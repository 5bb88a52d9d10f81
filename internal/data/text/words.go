package text

import (
	"iter"
	"strings"
	"unicode"
)

// Words yields the runs of letters, digits and underscores in s.
func Words(s string) iter.Seq[string] {
	return strings.FieldsFuncSeq(s, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

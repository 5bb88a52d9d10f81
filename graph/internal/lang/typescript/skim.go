package typescript

import (
	"bytes"

	"ripple/graph/internal/source"
)

// wholeKey is the key of a file that may have a [wholeExport]. Few do, and every import must ask.
const wholeKey = "export ="

// skim finds no bodies, since only a parser can tell a brace from the text of JSX or of a regular expression.
func skim(src []byte) (o source.Outline) {
	if bytes.Contains(src, []byte("module.exports")) {
		return source.Outline{Names: []string{wholeKey}}
	}
	for at := range source.NewWord("export").Offsets(src) {
		if s := (source.Scanner{Source: src, At: at + len("export")}); s.Next() == "=" {
			return source.Outline{Names: []string{wholeKey}}
		}
	}
	return o
}

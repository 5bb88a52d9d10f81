// Package notebook finds the cells in the JSON of a Jupyter notebook.
//
// Invariant: all that it returns has its place in the file, so that a comment on a cell lands on the right line.
package notebook

import (
	"encoding/json"
	"strings"
)

// Notebook is what could be read of a file.
type Notebook struct {
	// Language is that of its kernel, in lower case, or "" if it does not say.
	Language string
	Cells    []Cell
}

// Cell is one cell.
type Cell struct {
	// Kind is "code", "markdown" or "raw".
	Kind string
	// Source holds the strings of its text. Jupyter writes one for each line.
	Source []String
}

// String is a string of the JSON, and its bytes in the file, quotes included.
type String struct {
	Text       string
	Start, End int
}

// Parse reads a notebook up to its first error, if it has one.
func Parse(src string) (book Notebook) {
	walk(src, func(path []string, s String) {
		switch where := strings.Join(path, " "); where {
		case "cells [":
			book.Cells = append(book.Cells, Cell{})
		case "cells [ cell_type":
			if len(book.Cells) > 0 {
				book.Cells[len(book.Cells)-1].Kind = s.Text
			}
		case "cells [ source", "cells [ source [":
			if len(book.Cells) > 0 && s.End > 0 {
				cell := &book.Cells[len(book.Cells)-1]
				cell.Source = append(cell.Source, s)
			}
		case "metadata kernelspec language", "metadata language_info name":
			book.Language = strings.ToLower(s.Text)
		}
	})
	return book
}

// maxPath is the depth below which nothing is of interest.
const maxPath = 4

// walk visits each string value, and with an empty String the start of each object. An item of a list has the key "[".
func walk(src string, visit func(path []string, s String)) {
	decoder := json.NewDecoder(strings.NewReader(src))
	var path []string
	var value func() bool
	value = func() bool {
		before := int(decoder.InputOffset())
		if len(path) > maxPath {
			return decoder.Decode(new(json.RawMessage)) == nil
		}
		token, err := decoder.Token()
		if text, ok := token.(string); ok {
			visit(path, String{text, before + strings.IndexByte(src[before:], '"'), int(decoder.InputOffset())})
		}
		open, nests := token.(json.Delim)
		if !nests {
			return err == nil
		}
		if open == '{' {
			visit(path, String{})
		}
		for decoder.More() {
			key := "["
			if open == '{' {
				token, _ := decoder.Token() // after an error, reading the value fails too
				key, _ = token.(string)
			}
			path = append(path, key)
			ok := value()
			if path = path[:len(path)-1]; !ok {
				return false
			}
		}
		_, err = decoder.Token()
		return err == nil
	}
	value()
}

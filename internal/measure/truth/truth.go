// Package truth asks a real compiler what each call in a repository means, and holds a call graph to the answers.
//
// Invariant: it shares no code with ripple's graph, so the two cannot be wrong in the same way.
package truth

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// Place is the line of a name token.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// String returns FILE:LINE.
func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Compare orders places by file, then line.
func (p Place) Compare(q Place) int { return cmp.Or(strings.Compare(p.File, q.File), p.Line-q.Line) }

// Status says where the thing that is called lies.
type Status string

// The statuses of a site.
const (
	Internal Status = "internal" // in the repository
	External Status = "external"
	Unknown  Status = "unknown" // the compiler cannot say, or it is a variable that some function was put in
)

// Site is one call of a name.
type Site struct {
	Place
	Name string `json:"name"`
	// Defs lists every acceptable answer for an Internal site: overloads, a class with its constructor, both ends of an alias.
	Defs   []Place `json:"defs"`
	Status Status  `json:"status"`
}

// ReadSites reads what [WriteSites] wrote, plain or compressed by gzip.
func ReadSites(r io.Reader) ([]Site, error) {
	return readLines(r, "ripple eval truth", func(s Site) bool { return s.Status == Internal || s.Status == External || s.Status == Unknown })
}

// ReadFile reads a file with [ReadSites] or [ReadEdges].
func ReadFile[T any](name string, read func(io.Reader) ([]T, error)) ([]T, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("%w; correct the path", err)
	}
	defer file.Close() //nolint:errcheck // only read
	rows, err := read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return rows, nil
}

// WriteSites writes one JSON object a line.
func WriteSites(w io.Writer, sites []Site) error {
	buffer := bufio.NewWriter(w)
	out := json.NewEncoder(buffer)
	for _, site := range sites {
		if err := out.Encode(site); err != nil {
			return err
		}
	}
	return buffer.Flush()
}

func readLines[T any](r io.Reader, maker string, valid func(T) bool) (rows []T, err error) {
	buffer := bufio.NewReader(r)
	r = buffer
	if magic, _ := buffer.Peek(2); string(magic) == "\x1f\x8b" {
		if r, err = gzip.NewReader(buffer); err != nil {
			return nil, err
		}
	}
	for in := json.NewDecoder(r); ; {
		var row T
		if err := in.Decode(&row); errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil || !valid(row) {
			return nil, fmt.Errorf("row %d is not in the expected format; make the file with `%s`", len(rows)+1, maker)
		}
		rows = append(rows, row)
	}
}

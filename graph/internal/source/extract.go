package source

import (
	"bytes"
	"fmt"
	"slices"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/syntax"
	"ripple/internal/data/change"
	"ripple/internal/data/text"
)

// Read returns the facts of src, or nil if it is too large, binary or beyond the parser.
func (d *Dialect) Read(src []byte) *facts.File {
	f, _ := d.extract(src, nil) // to this caller, a file that the extractor fails on is beyond it
	return f
}

// extract is Extract for any content. The error says that the extractor itself failed.
func (d *Dialect) extract(src []byte, skip []syntax.Span) (f *facts.File, err error) {
	if len(src) > change.MaxSize || text.IsBinary(src) {
		return nil, nil
	}
	defer func() {
		if fault := recover(); fault != nil {
			f, err = nil, fmt.Errorf("%v", fault)
		}
	}()
	if f = d.Extract(WithLineFeeds(src), skip); f != nil && bytes.IndexByte(src, '\r') >= 0 {
		// Lines are numbered as git and the diff number them.
		f.Lines = slices.DeleteFunc(f.Lines, func(start uint32) bool { return start > 0 && src[start-1] == '\r' })
	}
	return f, nil
}

// skim is Skim for any content. It reports false if the skim failed.
func (d *Dialect) skim(src []byte) (outline Outline, ok bool) {
	defer func() { ok = recover() == nil }()
	return d.Skim(WithLineFeeds(src)), true
}

// WithLineFeeds turns each lone CR into the line feed that compilers take it for and grammars do not. It moves nothing.
func WithLineFeeds(src []byte) []byte {
	fed, copied := src, false
	for at := 0; ; {
		next := bytes.IndexByte(src[at:], '\r')
		if next < 0 {
			return fed
		}
		if at += next + 1; at < len(src) && src[at] == '\n' {
			continue
		}
		if !copied {
			fed, copied = slices.Clone(src), true
		}
		fed[at-1] = '\n'
	}
}

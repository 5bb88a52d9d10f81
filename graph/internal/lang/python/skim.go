package python

import (
	"bytes"
	"slices"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

// typeKey goes before the name of each class and type alias that a skim lists.
const typeKey = "class "

// skimmer finds a file's classes, and the bodies of its outermost functions, from its logical lines alone.
type skimmer struct {
	source.Outline
	src []byte
	// function is the header of the function that is being passed. Its text is nil outside one.
	function line
	body     syntax.Span
	// self is that function's first parameter and a dot, and needed says that its body must be parsed.
	self   []byte
	needed bool
}

func skim(src []byte) source.Outline {
	s := &skimmer{src: src}
	protocol := -1 // the indentation of the Protocol class around, in which an empty body marks an abstract method
	for l := range logicalLines(src) {
		keyword, name := l.head()
		if keyword == "class" || keyword == "type" {
			s.Names = append(s.Names, typeKey+name)
		}
		if s.function.text != nil && l.indent > s.function.indent {
			s.extend(l)
			continue
		}
		if s.close(); l.indent <= protocol {
			protocol = -1
		}
		switch {
		case protocol >= 0:
		case keyword == "class" && bytes.Contains(l.text, []byte("Protocol")):
			protocol = l.indent
		case keyword == "def":
			s.function, s.self = l, receiverOf(l)
		}
	}
	s.close()
	return s.Outline
}

// receiverOf returns "self." for def add(self, item), and nil for a function outside a class.
func receiverOf(header line) []byte {
	if header.indent == 0 {
		return nil
	}
	_, params, _ := bytes.Cut(header.text, []byte("("))
	params = bytes.TrimLeft(params, " \t\r\n")
	return append(slices.Clip(params[:wordLength(params)]), '.') // if a comment comes first, any dot will do
}

func (s *skimmer) extend(l line) {
	if s.body.End == 0 {
		s.body.Start = uint32(l.start)
	}
	s.body.End = uint32(l.start + len(l.text))
	s.needed = s.needed || s.self != nil && l.mayAssignTo(s.self)
}

// close ends the function that is being passed. Its body stays if it declares anything for other code:
//
//	self.total = 0
//	global registry
//	setattr(self, key, value)
func (s *skimmer) close() {
	holds := func(word string) bool { return bytes.Contains(s.src[s.body.Start:s.body.End], []byte(word)) }
	if s.body.End > 0 && !s.needed && !slices.ContainsFunc([]string{"global", "setattr", "__dict__"}, holds) {
		s.Bodies = append(s.Bodies, s.body)
	}
	s.function, s.body, s.needed = line{}, syntax.Span{}, false
}

// uses looks past a body's docstring, whose examples name all that is related to the function.
func uses(body []byte, w source.Word) bool {
	if bytes.HasPrefix(bytes.TrimPrefix(body, []byte("r")), []byte(`"""`)) {
		body = body[endOfString(body, bytes.IndexByte(body, '"')):]
	}
	return w.In(body)
}

// withPlaceholders returns a copy of src in which each skipped body ends in a 0, and spans that leave that 0 to be parsed.
// A block must hold a statement, and must still end where it does in the file.
func withPlaceholders(src []byte, skip []syntax.Span) ([]byte, []syntax.Span) {
	if len(skip) == 0 {
		return src, nil
	}
	src, skip = slices.Clone(src), slices.Clone(skip)
	for i := range skip {
		skip[i].End--
		src[skip[i].End] = '0'
	}
	return src, skip
}

// noteIfSkipped leaves what a function returns to be worked out from the whole file, if its body was not parsed.
func (x *extractor) noteIfSkipped(fn *lower.Decl, body syntax.Node) {
	if _, isSkipped := x.Tree().SkippedAt(body.First().Start() - 1); isSkipped {
		fn.Value = x.Add(facts.Expr{Op: facts.OpSkipped})
	}
}

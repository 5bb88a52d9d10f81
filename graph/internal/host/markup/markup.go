// Package markup finds the tags, attributes and text of a file that is written like HTML.
//
// An HTML tokenizer will not do. It drops the case and the offsets of attributes, and ends a tag at the > of
// onclick={() => save()}.
//
// Invariant: any text can be walked, in time that grows with its length, and each Open gets one Close.
package markup

import (
	"slices"
	"strings"
)

// Span is a range of bytes, end excluded.
type Span struct{ Start, End int }

// In returns the text of the span.
func (s Span) In(src string) string { return src[s.Start:s.End] }

// Tag is a start tag.
type Tag struct {
	Name  string
	Pos   int
	Attrs []Attr
	// Content is set for script and style, whose content is not walked.
	Content Span
}

// Attr is an attribute. Value leaves out quotes, but not braces. {...rest} has a value and no name.
type Attr struct {
	Name  string
	Pos   int
	Value Span
}

// Attr returns the attribute with a name.
func (t Tag) Attr(name string) (Attr, bool) {
	if i := slices.IndexFunc(t.Attrs, func(a Attr) bool { return a.Name == name }); i >= 0 {
		return t.Attrs[i], true
	}
	return Attr{}, false
}

// Walker is told what a file holds, in order. Any function may be nil.
type Walker struct {
	// Opener is "{" or "{{" if that opens code, in which < and > are no markup.
	Opener string
	Open   func(Tag)
	Close  func()
	Text   func(Span)
	// Code gets what lies between the braces, outside tags.
	Code func(Span)
}

// maxDepth bounds the elements that are open at once. A deeper one counts as empty.
const maxDepth = 200

type walk struct {
	Walker
	src  string
	open []string
}

// Walk walks src from an offset on.
func (w Walker) Walk(src string, from int) {
	s := &walk{Walker: w, src: src}
	start := from
	for at := from; at < len(src); {
		step := s.stepAt(at)
		if step == nil {
			at++
			continue
		}
		s.text(start, at)
		at = min(step(at), len(src))
		start = at
	}
	s.text(start, len(src))
	s.closeTo(0)
}

// stepAt returns what reads the thing that starts at an offset, or nil in text.
func (s *walk) stepAt(at int) func(at int) (end int) {
	switch rest := s.src[at:]; {
	case s.Opener != "" && strings.HasPrefix(rest, s.Opener):
		return s.code
	case rest[0] != '<' || len(rest) == 1:
		return nil
	case strings.HasPrefix(rest, "<!--"):
		return func(at int) int { return Index(s.src, at, "-->") + len("-->") }
	case rest[1] == '/':
		return s.endTag
	case 'a' <= rest[1]|0x20 && rest[1]|0x20 <= 'z':
		return s.startTag
	}
	return nil
}

func (s *walk) text(start, end int) {
	if s.Text != nil && start < end {
		s.Text(Span{start, end})
	}
}

func (s *walk) code(at int) int {
	var end int
	start := at + len(s.Opener)
	if s.Opener == "{" {
		end = Closer(s.src, at)
	} else {
		end = Index(s.src, start, "}}")
	}
	if s.Code != nil && end < len(s.src) {
		s.Code(Span{start, end})
	}
	return end + len(s.Opener)
}

func (s *walk) closeTo(depth int) {
	for ; len(s.open) > depth; s.open = s.open[:len(s.open)-1] {
		if s.Close != nil {
			s.Close()
		}
	}
}

func (s *walk) endTag(at int) int {
	end := Index(s.src, at, ">")
	name := strings.TrimSpace(s.src[at+len("</") : end])
	for depth, open := range slices.Backward(s.open) {
		if open == name {
			s.closeTo(depth)
			break
		}
	}
	return end + 1
}

func (s *walk) startTag(at int) int {
	end := s.until(at+1, " \t\r\n/>")
	tag := Tag{Name: s.src[at+1 : end], Pos: at + 1}
	for at = end; at < len(s.src) && s.src[at] != '>'; {
		if s.src[at] <= ' ' || s.src[at] == '/' {
			at++
			continue
		}
		var a Attr
		a, at = s.attribute(at)
		tag.Attrs = append(tag.Attrs, a)
	}
	isEmpty := s.src[at-1] == '/' || strings.Contains(voidElements, " "+tag.Name+" ") || len(s.open) == maxDepth
	at = min(at+1, len(s.src))
	if !isEmpty && (tag.Name == "script" || tag.Name == "style") {
		tag.Content = Span{at, Index(s.src, at, "</"+tag.Name)}
		at = tag.Content.End
	}
	if s.open = append(s.open, tag.Name); s.Open != nil {
		s.Open(tag)
	}
	if isEmpty {
		s.closeTo(len(s.open) - 1)
	}
	return at
}

const voidElements = " area base br col embed hr img input link meta source track wbr "

func (s *walk) attribute(at int) (a Attr, end int) {
	a.Pos, end = at, at
	if s.Opener != "{" || s.src[at] != '{' {
		end = s.until(at+1, " \t\r\n=>")
		a.Name, a.Value = strings.TrimSuffix(s.src[at:end], "/"), Span{end, end}
		if end = SkipSpace(s.src, end); end == len(s.src) || s.src[end] != '=' {
			return a, end
		}
		if end = SkipSpace(s.src, end+1); end == len(s.src) {
			return a, end
		}
	}
	if quote := s.src[end : end+1]; quote == `"` || quote == "'" {
		a.Value = Span{end + 1, s.until(end+1, quote)}
		return a, min(a.Value.End+1, len(s.src))
	}
	if s.Opener == "{" && s.src[end] == '{' {
		a.Value = Span{end, min(Closer(s.src, end)+1, len(s.src))}
	} else {
		a.Value = Span{end, s.until(end, " \t\r\n>")}
	}
	return a, a.Value.End
}

// until returns the offset of the first of some bytes that lies outside code.
func (s *walk) until(at int, stops string) int {
	for ; at < len(s.src) && strings.IndexByte(stops, s.src[at]) < 0; at++ {
		if s.Opener == "{" && s.src[at] == '{' {
			at = Closer(s.src, at)
		}
	}
	return min(at, len(s.src))
}

// maxTag bounds the text that [TagAt] searches for the end of a tag.
const maxTag = 4 << 10

// TagAt returns the start tag at an offset, if one is there.
func TagAt(src string, at int) (tag Tag, ok bool) {
	s := &walk{src: src[:min(at+maxTag, len(src))], Walker: Walker{Open: func(t Tag) { tag, ok = t, true }}}
	if at+1 < len(src) && 'a' <= src[at+1]|0x20 && src[at+1]|0x20 <= 'z' {
		s.startTag(at)
	}
	return tag, ok
}

// ElementEnd returns the offset after the element or the comment that starts at an offset.
func ElementEnd(src string, at int) int {
	s := &walk{src: src}
	for at < len(src) {
		if step := s.stepAt(at); step != nil {
			at = step(at)
		} else {
			at++
		}
		if len(s.open) == 0 {
			break
		}
	}
	return min(at, len(src))
}

package java

import (
	"bytes"

	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

// PackageKey is the key that a skim lists for the package that its file is in.
func PackageKey(name string) string { return "package " + name }

// TopKey is the key that a skim lists for a name that may be declared at the top level of its file.
func TopKey(name string) string { return "." + name }

// FacadeKey is the key that a skim lists for the name that a file gives to the class of its top-level functions.
func FacadeKey(name string) string { return "facade " + name }

// skim finds a file's package, its types and the bodies of its methods from its tokens alone.
func skim(src []byte) (o source.Outline) {
	s := source.Scanner{Source: src, Quotes: `"'`, TextBlocks: true, Dollars: true}
	pkg, previous := "", ""
	method, record := false, false // whether a brace here would open a method's body, or a record's
	for token := s.Next(); token != ""; previous, token = token, s.Next() {
		switch token {
		case "package":
			for part := s.Next(); part != "" && part != ";"; part = s.Next() {
				pkg += part
			}
		case ")":
			method = !record
		case "{":
			if start := s.At; method && s.SkipBlock() && !chainsConstructor(src[start:s.At]) {
				o.Bodies = append(o.Bodies, syntax.Span{Start: uint32(start), End: uint32(s.At - 1)})
			}
			method, record = false, false
		case ";", "=", "(", "class", "interface", "enum":
			method, record = false, record && token == "("
		default:
			if previous == "class" || previous == "interface" || previous == "enum" || previous == "record" && token != "," {
				o.Names, method, record = append(o.Names, TopKey(token)), false, previous == "record"
			}
		}
	}
	o.Names = append(o.Names, PackageKey(pkg))
	return o
}

// chainsConstructor reports whether a body may call a constructor without naming its class.
func chainsConstructor(body []byte) bool {
	return bytes.Contains(body, []byte("super(")) || bytes.Contains(body, []byte("this("))
}

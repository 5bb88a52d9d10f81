package kotlin

import (
	"bytes"
	"strings"

	"ripple/graph/internal/lang/java"
	"ripple/graph/internal/source"
	"ripple/graph/internal/syntax"
)

// skim finds a file's package, the words at its top level and the bodies of its functions from its tokens alone.
func skim(src []byte) (o source.Outline) {
	s := scanner(src)
	pkg, depth, parentheses, function := "", 0, 0, false
	for token := s.Next(); token != ""; token = s.Next() {
		if start := s.At - len(token); token[0] >= 'a' && token[0] <= 'z' && (start == 0 || src[start-1] == '\n') {
			depth = 0 // in case a string template has misled the count
		}
		switch token {
		case "package":
			if line, _, _ := bytes.Cut(src[s.At:], []byte("\n")); pkg == "" && len(bytes.Fields(line)) > 0 {
				pkg = plain(strings.TrimSuffix(string(bytes.Fields(line)[0]), ";"))
			}
		case "fun":
			function, parentheses = true, 0
		case "(":
			parentheses++
		case ")":
			parentheses--
		case "{":
			start := s.At
			if !function || parentheses != 0 {
				depth++
			} else if function = false; s.SkipBlock() {
				o.Bodies = append(o.Bodies, syntax.Span{Start: uint32(start), End: uint32(s.At - 1)})
			}
		case "}":
			depth, function = depth-1, function && parentheses > 0
		case "=", "class", "interface", "object", "val", "var", "init", "constructor":
			function = function && parentheses > 0
		case `"`:
			if quoted := src[:s.At-1]; depth <= 0 && src[s.At-1] == '`' {
				o.Names = append(o.Names, java.TopKey(string(quoted[bytes.LastIndexByte(quoted, '`')+1:])))
			}
		default:
			if depth <= 0 {
				getter, setter := accessors(token)
				o.Names = append(o.Names, java.TopKey(token), java.TopKey(getter), java.TopKey(setter))
			}
			if token == "JvmName" && depth <= 0 {
				if parts := bytes.SplitN(src[s.At:min(s.At+200, len(src))], []byte(`"`), 3); len(parts) == 3 {
					o.Names = append(o.Names, java.FacadeKey(string(parts[1])), java.TopKey(string(parts[1])))
				}
			}
		}
	}
	o.Names = append(o.Names, java.PackageKey(pkg))
	return o
}

// plain drops the backticks that let any text be a name.
func plain(name string) string { return strings.ReplaceAll(name, "`", "") }

package ruby

import (
	"strings"

	"ripple/graph/internal/source"
)

// The prefixes of the keys that a skim lists, each before a bare name.
const (
	constantKey = "const " // a class, a module or another constant
	scopeKey    = "scope " // what stands before :: in the name of one
	mixerKey    = "mixes " // a class that names a superclass or takes in a module
	topLevelKey = "def "   // a method at the start of a line
	// dynamicKey marks a file that makes constants at run time.
	dynamicKey = "const_set ."
)

// skim goes by the first words of each line, and by indentation for the class that a line lies in.
func skim(src []byte) (o source.Outline) {
	type opening struct {
		name   string
		indent int
	}
	var open []opening
	for line := range strings.Lines(string(src)) {
		if strings.Contains(line, "const_set") || strings.Contains(line, "const_missing") {
			o.Names = append(o.Names, dynamicKey)
		}
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		for statement := range strings.SplitSeq(line, ";") {
			first, rest := cutName(statement)
			switch name, after := cutName(rest); first {
			case "class", "module":
				for len(open) > 0 && open[len(open)-1].indent >= indent {
					open = open[:len(open)-1]
				}
				if last := declare(&o, name); last != "" {
					if open = append(open, opening{last, indent}); strings.HasPrefix(after, "<") {
						o.Names = append(o.Names, mixerKey+last)
					}
				}
			case "include", "extend", "prepend", "module_function":
				for len(open) > 1 && open[len(open)-1].indent >= indent {
					open = open[:len(open)-1]
				}
				if len(open) > 0 {
					o.Names = append(o.Names, mixerKey+open[len(open)-1].name)
				}
			case "def":
				if indent == 0 {
					o.Names = append(o.Names, topLevelKey+name)
				}
			default:
				if isConstant(strings.TrimPrefix(first, "::")) && (strings.HasPrefix(rest, "=") || strings.HasPrefix(rest, "||=")) {
					declare(&o, first)
				}
			}
			indent++
		}
	}
	return o
}

// cutName splits off the name, with any :: in it, that text starts with.
func cutName(text string) (name, rest string) {
	text = strings.TrimLeft(text, " \t")
	end := strings.IndexFunc(text+" ", func(r rune) bool {
		return r < 0x80 && !strings.ContainsRune("_:?!", r) && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	})
	return text[:end], strings.TrimLeft(text[end:], " \t")
}

// declare lists the keys of a constant, and returns the last part of its name.
func declare(o *source.Outline, name string) string {
	parts := strings.Split(name, "::")
	for _, scope := range parts[:len(parts)-1] {
		o.Names = append(o.Names, scopeKey+scope)
	}
	o.Names = append(o.Names, constantKey+parts[len(parts)-1])
	return parts[len(parts)-1]
}

func isConstant(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }

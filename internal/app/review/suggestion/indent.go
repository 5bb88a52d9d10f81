package suggestion

import (
	"slices"
	"strings"
)

// indented returns code at the depth of the lines that it replaces.
func (p Place) indented(code []string) []string {
	old := p.old()
	hasIndent := indentOf(code[0]) != ""
	if p.ByHand && hasIndent {
		return code
	}
	fitted := reindent(code, old, p.Lines)
	if slices.Equal(fitted, old) && (hasIndent || p.ByHand) {
		return code // the indentation itself is what it corrects
	}
	return fitted
}

// reindent starts code at the depth of the lines it replaces, in the file's own tabs or spaces.
func reindent(code, old, file []string) []string {
	target := ""
	if old = trimBlank(old); len(old) > 0 {
		target = indentOf(old[0])
	}
	unit, ownUnit := indentUnit(file), indentUnit(code)
	code = slices.Clone(code)
	if lostFirstIndent(code, target, unit) {
		code[0] = target + code[0]
		return code
	}
	if indentOf(code[0]) == target && ownUnit[0] == unit[0] {
		return code
	}
	first := depth(code[0], ownUnit)
	for i, line := range code {
		levels, spare := (depth(line, ownUnit)-first)/len(ownUnit), (depth(line, ownUnit)-first)%len(ownUnit)
		indent := target + strings.Repeat(unit, max(levels, 0)) + strings.Repeat(" ", max(spare, 0))
		for ; levels < 0; levels++ {
			indent = strings.TrimSuffix(indent, unit)
		}
		if code[i] = strings.TrimLeft(line, " \t"); code[i] != "" {
			code[i] = indent + code[i]
		}
	}
	return code
}

// lostFirstIndent spots a common mistake: every line is indented for its place but the first.
func lostFirstIndent(code []string, target, unit string) bool {
	rest := trimBlank(code[1:])
	if target == "" || indentOf(code[0]) != "" || len(rest) == 0 {
		return false
	}
	if slices.ContainsFunc(rest, func(line string) bool { return !isBlank(line) && !strings.HasPrefix(line, target) }) {
		return false
	}
	if first := strings.TrimSpace(code[0]); strings.ContainsAny(first[len(first)-1:], ":{([") {
		target += unit
	}
	return indentOf(rest[0]) == target
}

// indentUnit returns the most common step from one line's indentation to a deeper next one.
func indentUnit(lines []string) string {
	counts, best, before := map[string]int{}, "    ", ""
	if len(lines) > 0 && strings.HasPrefix(lines[0], "\t") {
		best = "\t"
	}
	for i, line := range lines {
		if isBlank(line) {
			continue
		}
		step, deeper := strings.CutPrefix(indentOf(line), before)
		if before = indentOf(line); i == 0 || !deeper || step == "" || step == " " { // one space lines up a comment's stars
			continue
		}
		if step[0] == '\t' {
			step = "\t"
		}
		if counts[step]++; counts[step] > counts[best] {
			best = step
		}
	}
	return best
}

// depth measures a line's indentation so that one unit is len(unit).
func depth(line, unit string) int {
	return len(strings.ReplaceAll(indentOf(line), "\t", unit))
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

func trimBlank(lines []string) []string {
	for len(lines) > 0 && isBlank(lines[0]) {
		lines = lines[1:]
	}
	for len(lines) > 0 && isBlank(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	return lines
}

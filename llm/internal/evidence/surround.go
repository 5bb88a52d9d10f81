package evidence

import (
	"slices"
	"strings"

	"ripple/internal/data/symbol"
)

// withSurroundings returns the best hits, and the lines without which they cannot be understood, the best first.
func (w *walk) withSurroundings() []Line {
	const mostHits = 400
	type weighed struct {
		Line
		reasons
	}
	all := map[place]*weighed{}
	hits := w.ranked()
	for _, h := range hits[:min(len(hits), mostHits)] {
		w.text(h.File).surroundings(h.Line, func(n int, factor float64) {
			at := place{h.File, n}
			if all[at] == nil {
				all[at] = new(weighed)
			}
			if l := all[at]; l.add(h.Score * factor) {
				l.Line = h.Line
				l.place = at
			}
		})
	}
	var lines []Line
	for at, l := range all {
		if l.Score = l.total(0.2, 1.5); !w.changed[at] && l.Score > leastWanted {
			lines = append(lines, l.Line)
		}
	}
	slices.SortFunc(lines, compareLines)
	return lines
}

// surroundings visits a line and those that bear on it, each with the share of its score that they get.
// It goes by indentation, which serves every language and also code that does not parse.
func (t *text) surroundings(line Line, visit func(n int, factor float64)) {
	visit(line.Number, 1)
	if line.Role == Comment {
		const longest = 6 // lines
		for n := line.Number + 1; n < line.Number+longest && t.isComment(n) && t.hasContent(n); n++ {
			visit(n, 1)
		}
	}
	isHead := line.Number == line.In.Line && isFunction(line.In) // a parameter bears on its uses, not on the lines below it
	if isHead || line.Role == Comment || line.Role == Type {
		return
	}
	first, last := 1, len(t.lines)
	if line.In.File != "" && line.In.Kind != symbol.File {
		first, last = line.In.Line, line.In.End
	}
	weigh := func(n int, factor float64) {
		if t.isComment(n) {
			factor *= inComment
		}
		if !t.isImport(n) {
			visit(n, factor)
		}
	}
	end := t.statementEnd(line.Number, last)
	for n := line.Number + 1; n <= end; n++ {
		weigh(n, sameStatement)
	}
	// What follows is what the line guards, or what is done with its result.
	depth, factor := t.indent(line.Number), lineAfter
	for n, inBlock := end+1, true; n <= last && factor > faintest; n++ {
		if !t.hasContent(n) {
			continue
		}
		if inBlock = inBlock && t.indent(n) > depth; inBlock {
			weigh(n, factor*blockBonus)
			factor *= blockFade
		} else {
			weigh(n, factor)
			factor *= afterFade
		}
	}
	// What precedes sets it up, and the lines that are less indented say when it runs.
	factor, guard := lineBefore, guardLine
	for n := line.Number - 1; n >= first && max(factor, guard) > faintest && n > line.Number-farthestGuard; n-- {
		if !t.hasContent(n) {
			continue
		}
		if t.indent(n) < depth && !t.isComment(n) {
			depth = t.indent(n)
			weigh(n, max(guard, factor))
			guard *= guardFade
		} else if factor > faintest {
			weigh(n, factor)
		}
		factor *= beforeFade
	}
}

const (
	// faintest is the least share of a line's score that is passed on.
	faintest      = 0.2
	farthestGuard = 60 // lines
)

// statementEnd returns the last line of the statement that starts at a line, as far as its parentheses show.
func (t *text) statementEnd(start, last int) int {
	const longest = 6 // lines
	open := 0
	for n := start; n <= min(last, start+longest); n++ {
		code := anyString.ReplaceAllString(t.line(n), "")
		if open += strings.Count(code, "(") - strings.Count(code, ")"); open <= 0 {
			return n
		}
	}
	return start
}

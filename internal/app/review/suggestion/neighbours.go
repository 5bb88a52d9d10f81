package suggestion

import (
	"slices"
	"strings"
)

var (
	// closer is a line that only ends a block. Good code often has several in a row.
	closer = pattern("^\\s*(\\W*|end\\w*\\W*|fi|done|esac|</[\\w.:-]+>)$")
	letter = pattern(`[\pL\pN]`)
)

// withoutContext indents code for its place, less the neighbouring lines that it starts or ends with:
//
//	account.debit(n)    # the line above, which would run twice
//	account.log(n)      # the replacement
func (p Place) withoutContext(code []string) ([]string, error) {
	old := trimBlank(p.old())
	// Code that stands at the right depth is compared with its indentation: a second `try:` may nest in the first.
	placed := len(old) > 0 && indentOf(code[0]) != "" && indentOf(code[0]) == indentOf(old[0])
	same := sameText
	if placed {
		same = sameLine
	}
	lead, reach := overlap(p.above(), code, same)
	if had, _ := overlap(p.above(), old, same); had >= lead { // the file repeats them already
		lead, reach = 0, 0
	}
	wider := p
	wider.First -= reach
	code = wider.indented(code)[lead:]

	below := reversed(p.below())
	trail, _ := overlap(below, reversed(code), sameLine)
	if had, _ := overlap(below, reversed(old), sameLine); had >= trail {
		trail = 0
	}
	if trail > 0 && closesItsOwnBlock(code, trail, old) {
		trail = 0
	}
	if lead+trail == 0 {
		return code, nil
	}
	code = trimBlank(code[:len(code)-trail])
	if len(code) == 0 || slices.Equal(code, old) {
		return nil, errRepeats
	}
	return code, nil
}

// closesItsOwnBlock reports whether the last lines of code, though like those below, are needed to close what it opens.
// Only in unindented text do the two look alike.
func closesItsOwnBlock(code []string, trail int, old []string) bool {
	rest := code[:len(code)-trail]
	opensFence := isFence(code[len(code)-1]) && openFence(code) == "" && openFence(rest) != ""
	balancesBrackets := openBrackets(code) == openBrackets(old) && openBrackets(rest) != openBrackets(old)
	return opensFence || balancesBrackets
}

func openBrackets(lines []string) (open int) {
	for _, c := range strings.Join(lines, "") {
		switch c {
		case '(', '[', '{':
			open++
		case ')', ']', '}':
			open--
		}
	}
	return open
}

// overlap finds the longest start of code that is also the end of before, blank lines aside.
// It returns how many lines that takes up in each.
func overlap(before, code []string, same func(a, b string) bool) (inCode, inBefore int) {
	const longestContext = 200 // lines; it bounds the comparisons
	ends, starts := filled(before), filled(code)
	for n := min(len(ends), len(starts), longestContext); n > 0; n-- {
		tail := ends[len(ends)-n:]
		if slices.EqualFunc(tail, starts[:n], func(i, j int) bool { return same(before[i], code[j]) }) {
			return starts[n-1] + 1, len(before) - tail[0]
		}
	}
	return 0, 0
}

// checkNeighbours catches a neighbour that is repeated elsewhere than at the near edge, as when a suggestion
// swaps its line with the one above. Which lines it meant to replace is then a guess.
func (p Place) checkNeighbours(code []string) error {
	// Amid other lines, a short one such as `break;` or `if err != nil {` recurs in good code.
	const distinctive = 10 // letters and digits
	var neighbours []string
	if above := trimBlank(p.above()); len(above) > 0 {
		neighbours = append(neighbours, above[len(above)-1])
	}
	if below := trimBlank(p.below()); len(below) > 0 {
		neighbours = append(neighbours, below[0])
	}
	for _, neighbour := range neighbours {
		repeats := func(line string) bool { return sameLine(line, neighbour) }
		at := slices.IndexFunc(code, repeats)
		if at < 0 || closer().MatchString(neighbour) || isFence(neighbour) || slices.ContainsFunc(p.old(), repeats) {
			continue
		}
		if at == 0 || at == len(code)-1 || len(letter().FindAllString(neighbour, distinctive)) == distinctive {
			return errRepeats
		}
	}
	return nil
}

// filled returns the indexes of the lines that are not blank.
func filled(lines []string) (indexes []int) {
	for i, line := range lines {
		if !isBlank(line) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func reversed(lines []string) []string {
	lines = slices.Clone(lines)
	slices.Reverse(lines)
	return lines
}

func sameText(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
func sameLine(a, b string) bool { return sameText(a, b) && indentOf(a) == indentOf(b) }

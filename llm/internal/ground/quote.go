package ground

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/llm/internal/source"
)

// match is a place where a quote occurs.
type match struct {
	side       change.Side
	start, end int
}

// locate returns the occurrence of a finding's quote that it most likely means.
func (c Checker) locate(f finding.Finding, paths map[change.Side]string) (best match, found bool) {
	for _, reading := range readings(f.Quote) {
		least := 0
		for _, side := range []change.Side{change.New, change.Old} {
			inHunk, changed := c.hunkLines(side, paths[side])
			for _, m := range c.occurrences(side, paths[side], reading) {
				if side == change.Old && f.Side != change.Old && !m.touches(changed) {
					continue // the new side has these lines too
				}
				if cost := m.cost(f, inHunk, changed); !found || cost < least {
					best, least, found = m, cost, true
				}
			}
		}
		if found {
			break
		}
	}
	return best, found
}

// cost ranks a match: the stated line wins, then changed lines, then lines of a hunk, each by nearness.
func (m match) cost(f finding.Finding, inHunk, changed map[int]bool) int {
	cost := 2 * max(m.start-max(f.Line, f.EndLine), f.Line-m.end, 0)
	switch {
	case m.side != f.Side:
		cost += 5
	case cost == 0:
		return 0
	}
	if !m.touches(changed) {
		cost += 6
	}
	if !m.touches(inHunk) {
		cost += 40
	}
	return cost
}

func (m match) touches(lines map[int]bool) bool {
	for n := m.start; n <= m.end; n++ {
		if lines[n] {
			return true
		}
	}
	return false
}

// hunkLines returns the lines of one side that lie in a hunk, and those among them that changed.
func (c Checker) hunkLines(side change.Side, path string) (inHunk, changed map[int]bool) {
	inHunk, changed = map[int]bool{}, map[int]bool{}
	file := c.Files.Changed(side, path)
	if file == nil {
		return inHunk, changed
	}
	diff, err := file.Diff()
	if err != nil {
		return inHunk, changed
	}
	for _, hunk := range diff.Hunks {
		for _, line := range hunk.Lines {
			n := line.New
			if side == change.Old {
				n = line.Old
			}
			inHunk[n], changed[n] = true, line.Op != change.Keep
		}
	}
	return inHunk, changed
}

// occurrences searches the file as the model saw it, and then as it is.
func (c Checker) occurrences(side change.Side, path string, fragments []string) []match {
	safe, err := c.Files.Lines(side, path)
	if err != nil {
		return nil
	}
	if matches := squeeze(safe).find(side, fragments); len(matches) > 0 {
		return matches
	}
	raw, _ := c.Files.Raw(side, path) // Lines has just read it
	return squeeze(source.Split(raw)).find(side, fragments)
}

// gutter matches what the prompt, or a diff, puts before a line's code.
var gutter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:\s*[+-]?\d+(?:[:|]| |$)|[+-])`) })

// readings returns the ways to read a quote, the most literal first. Each is the fragments between its ellipses.
func readings(quote string) [][]string {
	lines := source.Split(unfence(quote))
	bare := func(dropped string) []string {
		var kept []string
		for _, line := range lines {
			if dropped == "" || !strings.HasPrefix(line, dropped) {
				kept = append(kept, gutter().ReplaceAllString(line, ""))
			}
		}
		return kept
	}
	all := [][]string{{squeeze(source.Split(quote)).text}}
	for _, lines := range [][]string{lines, bare(""), bare("-"), bare("+")} {
		text := squeeze(lines).text
		all = append(all, []string{text}, strings.Split(strings.ReplaceAll(text, "...", "…"), "…"))
	}
	for i := range all {
		all[i] = slices.DeleteFunc(all[i], func(fragment string) bool { return fragment == "" })
	}
	return slices.DeleteFunc(all, func(fragments []string) bool { return len(fragments) == 0 })
}

// unfence removes the Markdown that a model may put around code.
func unfence(code string) string {
	trimmed := strings.TrimSpace(code)
	if _, inner, ok := strings.Cut(trimmed, "\n"); ok && strings.HasPrefix(trimmed, "```") && strings.HasSuffix(inner, "```") {
		return strings.TrimRight(inner, "`")
	}
	if len(trimmed) > 2 && trimmed[0] == '`' && strings.IndexByte(trimmed[1:], '`') == len(trimmed)-2 {
		return trimmed[1 : len(trimmed)-1]
	}
	return code
}

// squeezed is code without white space, but for one space between two words.
type squeezed struct {
	text string
	// ends holds the offset in text at which each line ends.
	ends []int
}

func squeeze(lines []string) squeezed {
	var text []byte
	ends := make([]int, len(lines))
	for i, line := range lines {
		for word := range strings.FieldsSeq(line) {
			if len(text) > 0 && isWord(text[len(text)-1]) && isWord(word[0]) {
				text = append(text, ' ')
			}
			text = append(text, word...)
		}
		ends[i] = len(text)
	}
	return squeezed{string(text), ends}
}

func isWord(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// find returns each place where the fragments follow one another closely.
func (s squeezed) find(side change.Side, fragments []string) []match {
	const longestEllipsis = 2000 // bytes
	var matches []match
	for start := s.index(fragments[0], 0); start >= 0; start = s.index(fragments[0], start+1) {
		end := start + len(fragments[0])
		for _, fragment := range fragments[1:] {
			next := s.index(fragment, end)
			if next < 0 {
				return matches
			}
			end = next + len(fragment)
		}
		if end-start <= len(strings.Join(fragments, ""))+longestEllipsis {
			matches = append(matches, match{side, s.lineAt(start), s.lineAt(end - 1)})
		}
	}
	return matches
}

// index finds a fragment that neither starts nor ends in the middle of a word.
func (s squeezed) index(fragment string, from int) int {
	splitsWord := func(at int) bool { return at > 0 && at < len(s.text) && isWord(s.text[at-1]) && isWord(s.text[at]) }
	for {
		i := strings.Index(s.text[from:], fragment)
		if i < 0 {
			return -1
		}
		if from += i; !splitsWord(from) && !splitsWord(from+len(fragment)) {
			return from
		}
		from++
	}
}

func (s squeezed) lineAt(offset int) int { return sort.SearchInts(s.ends, offset+1) + 1 }

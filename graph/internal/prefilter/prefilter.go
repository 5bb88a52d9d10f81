// Package prefilter spares a regular expression the texts that cannot match it.
//
// Go's matcher takes about a microsecond for a path and 50 ns for each byte of a file. Looking for a literal that
// every match must hold is tens of times faster, and most texts hold none.
//
// Invariant: a Pattern finds just what its regular expression does.
package prefilter

import (
	"bytes"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

// Pattern is a regular expression with literals, one of which every match holds.
type Pattern struct {
	regexp   *regexp.Regexp
	literals []string
	// ignoresCase says that the literals are in lower case, and are looked for in a text that is too.
	ignoresCase bool
}

var patterns sync.Map // a *regexp.Regexp to its *Pattern

// Of returns the Pattern of a regular expression that lasts as long as the program.
func Of(re *regexp.Regexp) *Pattern {
	if known, ok := patterns.Load(re); ok {
		return known.(*Pattern)
	}
	tree, _ := syntax.Parse(re.String(), syntax.Perl) // it has compiled
	p := &Pattern{regexp: re, literals: required(tree), ignoresCase: ignoresCase(tree)}
	for i := 0; p.ignoresCase && i < len(p.literals); i++ {
		p.literals[i] = strings.ToLower(p.literals[i])
	}
	patterns.Store(re, p)
	return p
}

func (p *Pattern) mayMatch(text string) bool {
	if p.ignoresCase {
		text = strings.ToLower(text)
	}
	return slices.ContainsFunc(p.literals, func(literal string) bool { return strings.Contains(text, literal) })
}

func (p *Pattern) mayMatchBytes(text []byte) bool {
	return p.mayMatch(unsafe.String(unsafe.SliceData(text), len(text)))
}

// MatchString is like [regexp.Regexp.MatchString].
func (p *Pattern) MatchString(text string) bool {
	return p.mayMatch(text) && p.regexp.MatchString(text)
}

// FindStringSubmatch is like [regexp.Regexp.FindStringSubmatch].
func (p *Pattern) FindStringSubmatch(text string) []string {
	if !p.mayMatch(text) {
		return nil
	}
	return p.regexp.FindStringSubmatch(text)
}

// FindAllSubmatchIndex is like [regexp.Regexp.FindAllSubmatchIndex], with no limit.
func (p *Pattern) FindAllSubmatchIndex(text []byte) [][]int {
	if !p.mayMatchBytes(text) {
		return nil
	}
	return p.regexp.FindAllSubmatchIndex(text, -1)
}

// FindInLines is like [Pattern.FindAllSubmatchIndex], but tries each line on its own. Offsets are those of the whole text.
func (p *Pattern) FindInLines(text []byte) (all [][]int) {
	if !p.mayMatchBytes(text) {
		return nil
	}
	start := 0
	for line := range bytes.Lines(text) {
		for _, match := range p.FindAllSubmatchIndex(line) {
			for i, offset := range match {
				if offset >= 0 {
					match[i] += start
				}
			}
			all = append(all, match)
		}
		start += len(line)
	}
	return all
}

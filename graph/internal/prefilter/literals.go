package prefilter

import (
	"regexp/syntax"
	"slices"
)

// maxLiterals bounds the texts that a part of a pattern is spelled out as.
const maxLiterals = 24

func ignoresCase(re *syntax.Regexp) bool {
	return re.Flags&syntax.FoldCase != 0 || slices.ContainsFunc(re.Sub, ignoresCase)
}

// required returns texts, one of which every match holds. At worst that is the empty text.
func required(re *syntax.Regexp) (literals []string) {
	if all := spelledOut(re); all != nil {
		return all
	}
	switch re.Op {
	case syntax.OpCapture, syntax.OpPlus:
		return required(re.Sub[0])
	case syntax.OpAlternate:
		for _, option := range re.Sub {
			literals = append(literals, required(option)...)
		}
		return literals
	case syntax.OpConcat: // in /views/.*\.(erb|haml)$, the runs are /views/ and then .erb or .haml
		best, run := []string{""}, []string{""}
		for _, part := range re.Sub {
			if run = joined(run, spelledOut(part)); run == nil {
				best, run = rarer(best, required(part)), []string{""}
			}
			best = rarer(best, run)
		}
		return best
	}
	return []string{""}
}

// rarer returns the list that fewer texts are likely to hold one of: that whose shortest item is longer.
func rarer(a, b []string) []string {
	shortest := func(list []string) int {
		return len(slices.MinFunc(list, func(x, y string) int { return len(x) - len(y) }))
	}
	if shortest(b) > shortest(a) {
		return b
	}
	return a
}

// spelledOut returns all the texts that a pattern can match, or nil if they are many.
func spelledOut(re *syntax.Regexp) (all []string) {
	switch re.Op {
	case syntax.OpLiteral:
		return []string{string(re.Rune)}
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText, syntax.OpWordBoundary:
		return []string{""}
	case syntax.OpCapture:
		return spelledOut(re.Sub[0])
	case syntax.OpCharClass:
		for i := 0; i < len(re.Rune); i += 2 {
			for r := re.Rune[i]; r <= re.Rune[i+1] && len(all) <= maxLiterals; r++ {
				all = append(all, string(r))
			}
		}
	case syntax.OpConcat:
		all = []string{""}
		for _, part := range re.Sub {
			all = joined(all, spelledOut(part))
		}
	case syntax.OpQuest:
		all = []string{""}
		fallthrough
	case syntax.OpAlternate:
		for _, option := range re.Sub {
			texts := spelledOut(option)
			if texts == nil {
				return nil
			}
			all = append(all, texts...)
		}
	}
	if len(all) > maxLiterals {
		return nil
	}
	return all
}

// joined returns each head followed by each tail, or nil if that makes too many.
func joined(heads, tails []string) (all []string) {
	if len(heads)*len(tails) > maxLiterals {
		return nil
	}
	for _, head := range heads {
		for _, tail := range tails {
			all = append(all, head+tail)
		}
	}
	return all
}

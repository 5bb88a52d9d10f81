package chapter

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"ripple/internal/data/change"
)

// edit is one replacement of some tokens. Either side may be "".
type edit struct{ from, to string }

const (
	// maxTokens bounds what is left of a run of changed lines once its common ends are cut. More is no small edit.
	maxTokens = 200
	// maxQuoted is the most characters of code that a title quotes.
	maxQuoted = 30
)

var token = regexp.MustCompile(`\d+(?:\.\d+)+|[\pL\pN_]+|\s+|.`)

// tokens splits a line. Indentation is kept to the letter, since it may be syntax, and other spacing is not, since formatters align.
func tokens(line string) []string {
	all := token.FindAllString(strings.TrimRight(line, " \t\r"), -1)
	for i := 1; i < len(all); i++ {
		if strings.TrimSpace(all[i]) == "" {
			all[i] = " "
		}
	}
	return append(all, "\n")
}

var translationKey = regexp.MustCompile(`^\s*["']?([\w.-]+)["']?\s*(?::|=>?)\s*\S`)

// findEdits takes the deletion of a key for one edit in every language, though the text that goes with it differs.
func (p *part) findEdits() (all []edit) {
	for _, line := range p.changedLines() {
		if !p.file.IsTranslation() || line.Op != change.Delete || !translationKey.MatchString(line.Text) {
			return editsOf(p.Hunk)
		}
		all = append(all, edit{from: translationKey.FindStringSubmatch(line.Text)[1]})
	}
	return all
}

// editsOf returns the distinct edits of a hunk, or nil if they are too large.
func editsOf(hunk *change.Hunk) (all []edit) {
	var before, after []string
	for _, line := range append(slices.Clip(hunk.Lines), change.Line{Op: change.Keep}) {
		switch line.Op {
		case change.Delete:
			before = append(before, line.Text)
		case change.Add:
			after = append(after, line.Text)
		case change.Keep:
			found, ok := editsOfRun(before, after)
			if !ok {
				return nil
			}
			all, before, after = append(all, found...), nil, nil
		}
	}
	slices.SortFunc(all, func(a, b edit) int { return cmp.Or(strings.Compare(a.from, b.from), strings.Compare(a.to, b.to)) })
	return slices.Compact(all)
}

// editsOfRun compares line with line if there are as many on each side, and otherwise the whole.
func editsOfRun(before, after []string) (all []edit, ok bool) {
	if len(before) != len(after) {
		if len(before)+len(after) > maxTokens {
			return nil, false
		}
		var a, b []string
		for _, line := range before {
			a = append(a, tokens(line)...)
		}
		for _, line := range after {
			b = append(b, tokens(line)...)
		}
		return compare(a, b)
	}
	for i := range before {
		found, ok := compare(tokens(before[i]), tokens(after[i]))
		if !ok {
			return nil, false
		}
		all = append(all, found...)
	}
	return all, true
}

// compare returns what lies between the tokens of a longest common subsequence.
func compare(a, b []string) (all []edit, ok bool) {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if len(a)+len(b) > maxTokens {
		return nil, false
	}
	width := len(b) + 1
	common := make([]uint8, (len(a)+1)*width) // of a[i:] and b[j:]
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			if common[i*width+j] = max(common[(i+1)*width+j], common[i*width+j+1]); a[i] == b[j] {
				common[i*width+j] = common[(i+1)*width+j+1] + 1
			}
		}
	}
	var open edit
	for i, j := 0, 0; i < len(a) || j < len(b); {
		switch {
		case i < len(a) && j < len(b) && a[i] == b[j]:
			all, open, i, j = append(all, open), edit{}, i+1, j+1
		case j == len(b), i < len(a) && common[(i+1)*width+j] >= common[i*width+j+1]:
			open.from, i = open.from+a[i], i+1
		default:
			open.to, j = open.to+b[j], j+1
		}
	}
	return slices.DeleteFunc(append(all, open), func(e edit) bool { return e == edit{} }), true
}

// String words the edit, such as `replace "fee" with "charge"`.
func (e edit) String() string {
	from, to := quote(e.from), quote(e.to)
	switch {
	case from == "" && to == "":
		return "change the spacing"
	case from == "":
		return "add " + to
	case to == "":
		return "remove " + from
	}
	return "replace " + from + " with " + to
}

func quote(code string) string {
	short := []rune(strings.Join(strings.Fields(code), " "))
	if len(short) == 0 {
		return ""
	}
	if len(short) > maxQuoted {
		short = append(short[:maxQuoted-1], '…')
	}
	return "`" + string(short) + "`"
}

package sibling

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/comment"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/query"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/internal/data/text"
)

const (
	// A line needs this many words and characters to be more than an idiom such as "if err != nil {".
	minWords, minLength = 3, 14
	// maxTwins is the number of copies above which a line is an idiom after all.
	maxTwins = 5
	// maxLines bounds the old lines that are sought, and maxFiles the files that are read for them.
	maxLines, maxFiles = 12, 200
)

// original is a line that the hunk replaces.
type original struct {
	text  string // without its spaces
	words []source.Word
	// line is where the hunk has what took its place.
	line int
}

// Twins returns the unchanged copies of the lines that a hunk replaces, where the same fix may be due.
func Twins(ctx context.Context, set *changed.Set, f *changed.File, hunk *change.Hunk) (found []impact.Sibling, err error) {
	originals, u := originalsOf(hunk), f.New().Unit()
	if len(originals) == 0 || u == nil {
		return nil, nil
	}
	files, err := candidateFiles(ctx, set.Head, u.Source, originals)
	if err != nil {
		return nil, err
	}
	twins := make([][]impact.Sibling, len(originals))
	for _, file := range files {
		content, _ := file.Read(nil)
		altered := set.File(file.Path, change.New)
		for i, line := range strings.Split(string(content), "\n") {
			text := withoutSpaces(line)
			at := slices.IndexFunc(originals, func(o original) bool { return o.text == text })
			if at >= 0 && (altered == nil || altered.New().Across(i+1) != 0) {
				twins[at] = append(twins[at], impact.Sibling{File: file.Path, Line: i + 1, Why: fmt.Sprintf("unchanged twin of line %d", originals[at].line)})
			}
		}
	}
	for _, twin := range slices.Concat(slices.DeleteFunc(twins, func(copies []impact.Sibling) bool { return len(copies) > maxTwins })...) {
		twin.In = enclosing(set.Head, twin)
		if !slices.ContainsFunc(found, func(other impact.Sibling) bool { return other.In == twin.In }) {
			found = append(found, twin)
		}
	}
	return found, nil
}

func enclosing(q *query.Query, twin impact.Sibling) symbol.Symbol {
	u := q.Whole(twin.File)
	if u == nil {
		return symbol.Symbol{Name: twin.File, Kind: symbol.File, File: twin.File, Line: 1}
	}
	if d := query.Enclosing(u, twin.Line); d.Ok() {
		return query.Symbol(d)
	}
	return query.Symbol(eval.Def{Unit: u})
}

func withoutSpaces(line string) string { return strings.Join(strings.Fields(line), "") }

func originalsOf(hunk *change.Hunk) (originals []original) {
	next := max(hunk.NewStart, 1)
	for _, line := range hunk.Lines {
		if line.Op != change.Delete {
			next = line.New + 1
			continue
		}
		o := original{text: withoutSpaces(line.Text), line: next}
		for word := range text.Words(line.Text) {
			o.words = append(o.words, source.NewWord(word))
		}
		kept := slices.ContainsFunc(hunk.Lines, func(l change.Line) bool { return l.Op == change.Add && withoutSpaces(l.Text) == o.text })
		if len(o.words) >= minWords && len(o.text) >= minLength && !comment.Is(line.Text) && !kept {
			if originals = append(originals, o); len(originals) == maxLines {
				break
			}
		}
	}
	return originals
}

// candidateFiles returns the files that may hold all words of one of the lines, those beside the edited file first.
func candidateFiles(ctx context.Context, q *query.Query, edited *eval.File, originals []original) ([]*eval.File, error) {
	all := q.All(edited.Language)
	holds := make([]bool, len(all))
	err := q.Each(ctx, len(all), func(_ *eval.Eval, i int) {
		holds[i] = all[i].IsTest() == edited.IsTest() &&
			slices.ContainsFunc(originals, func(o original) bool { return len(all[i].MayHold(o.words)) == len(o.words) })
	})
	var near, far []*eval.File
	for i, file := range all {
		if holds[i] && file.Dir() == edited.Dir() {
			near = append(near, file)
		} else if holds[i] {
			far = append(far, file)
		}
	}
	near = append(near, far...)
	return near[:min(len(near), maxFiles)], err
}

package graph

import (
	"context"
	"path"
	"slices"
	"strings"
	"unicode"

	"ripple/graph/internal/check"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

// BreaksWith returns what breaks only once the change is merged with other work, called name. merged leads from that work
// to the merged tree, in which the files in conflicts lack the change's half. known holds the checks of the change alone.
func (a *Analysis) BreaksWith(ctx context.Context, name string, merged *change.Change, conflicts []string, known []impact.Check) ([]impact.Check, error) {
	defer a.Head.store.Flush()
	scope, err := a.Another(merged).scope(ctx)
	if err != nil {
		return nil, err
	}
	found, err := check.OnMerge(ctx, a.set(), name, known, scope, conflicts)
	// The merge takes in the whole change, but the user's paths may narrow what they ask about.
	return slices.DeleteFunc(found, func(c impact.Check) bool {
		cause := a.set().File(c.Cause.File, c.Cause.Side)
		return cause == nil || cause.Excluded
	}), err
}

// Overlaps reports whether the change and another can affect each other at all: they share a file, or one of them
// alters a name that the other's files spell. It reads only the changed files.
func (a *Analysis) Overlaps(theirs *change.Change) bool {
	for _, f := range theirs.Files {
		if a.set().File(f.PathOn(change.Old), change.Old) != nil || a.set().File(f.Path, change.New) != nil {
			return true
		}
	}
	return spellsAny(theirs, a.alteredWords()) || spellsAny(a.set().Change, a.Another(theirs).alteredWords())
}

// alteredWords returns the words of all that the change declares anew, differently or no longer.
func (a *Analysis) alteredWords() (words []string) {
	for _, f := range a.set().Change.Files {
		symbols, _ := a.Changed(f, nil)
		for _, s := range symbols {
			if s.Change != impact.Body && s.Change != impact.Cosmetic {
				words = append(words, wordsOf(s.Name+" "+s.Before.Name)...)
			}
		}
		if f.Status == change.Deleted || f.Status == change.Renamed { // "./cart" is imported for cart/index.ts
			old := f.PathOn(change.Old)
			words = append(words, wordsOf(path.Base(path.Dir(old))+" "+strings.TrimSuffix(path.Base(old), path.Ext(old)))...)
		}
		words = append(words, deletedWords(f)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(words)))
}

// deletedWords returns the words that a file has lost altogether, such as those of a key, a route or a re-export.
func deletedWords(f *change.File) (words []string) {
	diff, err := f.Diff()
	if err != nil {
		return nil
	}
	kept := map[string]bool{}
	for _, word := range wordsOf(diff.NewText) {
		kept[word] = true
	}
	return slices.DeleteFunc(wordsOf(diff.OldText), func(word string) bool { return kept[word] })
}

func wordsOf(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// spellsAny reports whether a changed file holds one of some sorted words.
func spellsAny(c *change.Change, words []string) bool {
	isSought := func(word string) bool {
		_, found := slices.BinarySearch(words, word)
		return found
	}
	return slices.ContainsFunc(c.Files, func(f *change.File) bool {
		diff, err := f.Diff()
		return err != nil || slices.ContainsFunc(wordsOf(diff.NewText), isSought)
	})
}

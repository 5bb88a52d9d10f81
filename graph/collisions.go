package graph

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/check"
	"ripple/graph/internal/comment"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/internal/data/text"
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

// Overlaps reports whether the change and another can break each other at all: they share a file, or one of them
// withdraws or alters a name that the other's new lines spell. It reads only the changed files.
func (a *Analysis) Overlaps(theirs *change.Change) bool {
	for _, f := range theirs.Files {
		if a.set().File(f.PathOn(change.Old), change.Old) != nil || a.set().File(f.Path, change.New) != nil {
			return true
		}
	}
	other := a.Another(theirs)
	return a.altersAny(other.addedWords()) || other.altersAny(a.addedWords())
}

// addedWords returns the words of the lines that the change adds, and of the imports that those lines rely on:
//
//	from price import total as cost   # an old line
//	cost(cart)                        # a new one, which uses total
func (a *Analysis) addedWords() map[string]bool {
	words := map[string]bool{}
	for _, f := range a.set().Change.Files {
		diff, err := f.Diff()
		if err != nil || diff.Folded != "" {
			continue
		}
		for _, hunk := range diff.Hunks {
			for _, line := range hunk.Lines {
				if line.Op == change.Add {
					addWords(words, line.Text)
				}
			}
		}
		for line := range strings.Lines(diff.NewText) {
			if _, alias, renames := strings.Cut(line, " as "); renames && spellsAny(alias, words) {
				addWords(words, line)
			}
		}
	}
	return words
}

// altersAny reports whether the change withdraws or alters something that one of the words may name.
func (a *Analysis) altersAny(words map[string]bool) bool {
	kept := map[string]bool{}
	for _, f := range a.set().Change.Files {
		if diff, err := f.Diff(); err == nil {
			addWords(kept, diff.NewText)
		}
	}
	for _, f := range a.set().Change.Files {
		symbols, _ := a.Changed(f, nil)
		if slices.ContainsFunc(symbols, func(s impact.Changed) bool { return spellsAny(namesAtRisk(s), words) }) {
			return true
		}
		if slices.ContainsFunc(a.lostKeys(f, kept), func(key string) bool { return spellsAll(key, words) }) {
			return true
		}
	}
	return false
}

// namesAtRisk returns the names whose new uses a changed symbol can break. A type's name stands for its constructor,
// and for the new member that its other implementers would lack.
func namesAtRisk(s impact.Changed) string {
	switch {
	case s.Change == impact.Added && s.Kind == symbol.Method:
		return s.Name[:max(strings.LastIndexByte(s.Name, '.'), 0)]
	case s.Change == impact.Added, s.Change == impact.Body, s.Change == impact.Cosmetic, s.Change == impact.Signature && s.Compatible:
		return ""
	}
	return s.Name + " " + s.Before.Name
}

var (
	quotedKey = regexp.MustCompile(`"[^"\s]+"|'[^'\s]+'`)
	// folderModule matches a file that is imported by the name of its folder, as "./cart" is for cart/index.ts.
	folderModule = regexp.MustCompile(`/(?:index|__init__|mod)\.\w+$|\.go$`)
	withdraws    = regexp.MustCompile(`(?i)drop|remove|rename|delete`)
)

// lostKeys returns what a file no longer has, of the things that are no symbols and that other files may name: its own
// name, its strings, such as a route, and the words outside its definitions, such as a re-export. kept holds the words
// that the changed files still have.
func (a *Analysis) lostKeys(f *change.File, kept map[string]bool) (keys []string) {
	const shortest = 3 // a class such as "is-w-s" falls into words that any file has
	old := f.PathOn(change.Old)
	if f.Status == change.Deleted || f.Status == change.Renamed {
		if keys = append(keys, strings.TrimSuffix(path.Base(old), path.Ext(old))); folderModule.MatchString(old) {
			keys = append(keys, path.Base(path.Dir(old)))
		}
	}
	diff, err := f.Diff()
	if err != nil || diff.Folded != "" {
		return keys
	}
	if changed.IsMigration(f.Path) && withdraws.MatchString(diff.NewText) { // it drops a column by adding a line
		return append(keys, wordsOf(diff.NewText)...)
	}
	isStillThere := func(key string) bool {
		if f.Status == change.Deleted {
			return spellsAll(key, kept)
		}
		return strings.Contains(diff.NewText, key)
	}
	for _, hunk := range diff.Hunks {
		for _, line := range hunk.Lines {
			if line.Op != change.Delete || comment.Is(line.Text) {
				continue
			}
			keys = append(keys, slices.DeleteFunc(quotedKey.FindAllString(line.Text, -1), isStillThere)...)
			if _, isInside := a.Base.Enclosing(old, line.Old); !isInside {
				keys = append(keys, slices.DeleteFunc(wordsOf(line.Text), func(word string) bool { return kept[word] || len(word) < shortest })...)
			}
		}
	}
	return keys
}

func wordsOf(s string) []string { return slices.Collect(text.Words(s)) }

func addWords(words map[string]bool, s string) {
	for _, word := range wordsOf(s) {
		words[word] = true
	}
}

func spellsAny(s string, words map[string]bool) bool {
	return slices.ContainsFunc(wordsOf(s), func(word string) bool { return words[word] })
}

// spellsAll reports whether the words hold all of a key, but for its parameters, as in "/carts/{id}".
func spellsAll(key string, words map[string]bool) bool {
	parts := wordsOf(parameter.ReplaceAllString(key, ""))
	return len(parts) > 0 && !slices.ContainsFunc(parts, func(word string) bool { return !words[word] })
}

var parameter = regexp.MustCompile(`\{[^}]*\}|<[^>]*>|\([^)]*\)|:\w+|^.\^|\\\w`)

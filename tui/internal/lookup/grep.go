package lookup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/text"
	"ripple/tui/internal/input"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/picker"
	"ripple/tui/internal/ui"
)

// AskGrep asks for text to search the repository for.
func (m *Model) AskGrep() {
	m.screen.OpenDialog(input.NewPrompt(intent.GrepField, "Search the repository for: ", m.trail.View().Query(), ""))
}

// pickWord offers a line's words to be searched for as text.
func (m *Model) pickWord(line string) {
	var items []picker.Item
	for word := range strings.FieldsFuncSeq(line[:min(len(line), 1000)], func(r rune) bool { return !ui.InName(r) }) {
		if !slices.ContainsFunc(items, func(i picker.Item) bool { return i.Text == word }) {
			items = append(items, picker.Item{Text: word, Choose: intent.Grep{Word: word}})
		}
	}
	list := picker.New("No known symbol is on this line. Search the repository for", items, 0)
	list.Empty = "This line has no words. Esc closes this list."
	m.screen.OpenDialog(list)
}

// Grep lists the lines of the head that hold a text, or with whole, a word.
func (m *Model) Grep(text string, whole bool) {
	const most = 2000
	if text == "" {
		return
	}
	head := m.change.Session().Change.Head
	m.listPlaces(fmt.Sprintf("Lines with %q", text), func(ctx context.Context) (items []picker.Item, partial bool, err error) {
		err = linesWith(ctx, head, text, func(at impact.Place, line string) bool {
			if !whole || ui.NameIndex(line, text) >= 0 {
				items = append(items, placeItem(intent.Show{Place: at, Name: text, Note: "contains the text"}, line))
			}
			return len(items) < most
		})
		return items, len(items) == most, err
	})
}

// linesWith calls found, until it returns false, with each line of a text file that holds the query.
func linesWith(ctx context.Context, snapshot change.Snapshot, query string, found func(impact.Place, string) bool) error {
	entries, err := snapshot.Entries()
	var content []byte
	for i := 0; i < len(entries) && err == nil && ctx.Err() == nil; i++ {
		if !entries[i].Mode.IsFile() {
			continue
		}
		if content, err = snapshot.Read(entries[i], content); len(content) > change.MaxSize || errors.Is(err, change.ErrTooLarge) {
			err = nil
			continue
		}
		if content = text.Decode(content); text.IsBinary(content) || !bytes.Contains(content, []byte(query)) {
			continue
		}
		at := impact.Place{File: entries[i].Path, Side: change.New}
		for line := range strings.Lines(string(content)) {
			if at.Line++; strings.Contains(line, query) && !found(at, line) {
				return nil
			}
		}
	}
	return err
}

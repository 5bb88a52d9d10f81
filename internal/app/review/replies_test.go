package review

import (
	"slices"
	"testing"

	"ripple/internal/data/finding"
)

func TestRepliesAreKeptAndUndone(t *testing.T) {
	store, r := NewStore(t.TempDir()), &Review{history: new(history)}
	mine, others := store.Replies("host/~ada/shop", 7).UndoneBy(r), store.Replies("host/~ada/shop", 7)
	want := func(err error, texts ...string) []finding.Reply {
		t.Helper()
		drafts, unread := others.List()
		if err != nil || unread != nil || !slices.EqualFunc(drafts, texts, func(d finding.Reply, text string) bool { return d.Text == text }) {
			t.Fatalf("got %v, want %q: %v, %v", drafts, texts, err, unread)
		}
		return drafts
	}
	first := want(mine.Write("7-a", "One\r\n", ""), "One")[0]
	if again := want(others.Write("7-a", "One", ""), "One")[0]; again != first {
		t.Errorf("%v became %v", first, again)
	}
	want(mine.Write("7-a", "Two", first.ID), "Two")
	want(others.SetResolve("7-a", true), "Two", "")
	_, err := r.Undo()
	want(err, "", "One")
	if elsewhere, _ := store.Replies("host/other/shop", 7).List(); len(elsewhere) > 0 || mine.Write("7-a", " \n", "") == nil {
		t.Errorf("another project has %v, or an empty reply was saved", elsewhere)
	}
}

package review

import (
	"context"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
)

// draft stands for a change whose one file holds the string.
type draft string

func (d draft) Fingerprint() string { return string(d) }

func (d draft) Capture(int64) *change.Round {
	file := change.RoundFile{New: change.Entry{Path: "caf\xe9", ID: "id", Mode: change.Regular}}
	return &change.Round{Files: []change.RoundFile{file}, Content: map[change.BlobID][]byte{"id": []byte(d)}}
}

func (draft) Since(context.Context, *change.Round) (*change.Change, error) { return nil, os.ErrInvalid }

func openDraft(store Store, content string) *Review {
	c := added(change.Memory{"shop.go": content})
	c.Rounds = draft(content)
	return must(store.Open(c))
}

func TestRoundsAreBoundedAndPrivate(t *testing.T) {
	store := NewStore(t.TempDir())
	for n := 1; n <= maxRounds+2; n++ {
		r := openDraft(store, strconv.Itoa(n))
		check(t, r.RecordRound())
		check(t, r.RecordRound())
	}
	r := openDraft(store, "")
	files := must(os.ReadDir(store.archives()))
	if len(files) != maxRounds || r.Rounds()[0].Number != 3 {
		t.Errorf("%d archives, and the rounds %v", len(files), r.Rounds())
	}
	if round := must(r.ReadRound(5)); string(round.Content["id"]) != "5" || round.Files[0].New.Path != "caf\xe9" {
		t.Errorf("round 5 is %+v", round)
	}
	if mode := must(files[0].Info()).Mode() | must(os.Stat(store.archives())).Mode(); mode&0o077 != 0 && runtime.GOOS != "windows" {
		t.Errorf("others may read a round: %v", mode)
	}
	store.trimArchives(0)
	if _, err := r.ReadRound(0); err == nil || !strings.Contains(err.Error(), "make room") {
		t.Errorf("got %v", err)
	}
}

func TestADamagedRoundIsNamed(t *testing.T) {
	store := NewStore(t.TempDir())
	r := openDraft(store, shop)
	check(t, r.RecordRound())
	check(t, os.WriteFile(store.archivePath(r.Rounds()[0].Archive), []byte("PK"), 0o600))
	if _, err := r.ReadRound(0); err == nil || !strings.Contains(err.Error(), "is damaged") {
		t.Errorf("got %v", err)
	}
}

func TestACommentSaysWhatBecameOfItsCode(t *testing.T) {
	const before = "func pay() {\n\tif ready {\n\t\tlog()\n\t}\n\tcharge(card)\n\n}\n\nfunc refund() {}\n"
	for _, c := range []struct {
		old, new string
		status   finding.CodeStatus
		now      string
	}{
		{"log()", "log()", "", ""},
		{"log()", "trace()", finding.Unchanged, ""},
		{"\tcharge(card)", "\t\tcharge(card)", finding.Changed, "\t\tcharge(card)"},
		{"charge(card)", "check(card)\n\tcharge(card, 1)", finding.Changed, "\tcheck(card)\n\tcharge(card, 1)"},
		{"\tcharge(card)\n", "", finding.Removed, ""},
		{before, "func refund() {}\n", finding.Removed, ""},
	} {
		store := NewStore(t.TempDir())
		must(openDraft(store, before).Comment(comment(5, "Check it")))
		if got := openDraft(store, strings.Replace(before, c.old, c.new, 1)).Findings()[0].Since; got.Status != c.status || got.Now != c.now {
			t.Errorf("%q to %q: got %+v", c.old, c.new, got)
		}
	}
}

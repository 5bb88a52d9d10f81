package review

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/impact"
	"ripple/internal/testkit/testchange"
)

const shop = `package shop

func Load(id int) (*Order, error) {
	row, err := query(id)
	if err != nil {
		return nil, err
	}
	order, err := decode(row)
	if err != nil {
		return nil, err
	}
	order.Total = sum(order.Items)
	return order, nil
}
`

func added(files change.Memory) *change.Change { return testchange.New(change.Memory{}, files) }

func shopChange() *change.Change { return added(change.Memory{"shop.go": shop}) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func comment(line int, title string) finding.Finding {
	return finding.Finding{File: "shop.go", Line: line, Title: title}
}

// states writes each finding as "title state".
func states(r *Review) string {
	var all []string
	for _, f := range r.Findings() {
		all = append(all, fmt.Sprint(f.Title, " ", f.State))
	}
	slices.Sort(all)
	return strings.Join(all, "; ")
}

func wantStates(t *testing.T, r *Review, want string) {
	t.Helper()
	if got := states(r); got != want {
		t.Fatalf("findings are %q, want %q", got, want)
	}
}

func TestRerunKeepsDecisions(t *testing.T) {
	r := must(NewStore(t.TempDir()).Open(shopChange()))
	overflow := comment(12, "The total can overflow")
	overflow.Body = "sum adds prices as int32, so a large order wraps around."
	first := must(r.Add(overflow, comment(4, "No timeout"), comment(8, "Slow")))
	check(t, r.Decide(finding.Rejected, first[0].ID))
	check(t, r.Edit(first[1].ID, Text{Title: "Mine"}))

	overflow.Title, overflow.Body = "Total may overflow int32", "A large order wraps around, as sum adds prices as int32."
	slow := comment(8, "Slow")
	slow.State = finding.Dismissed
	again := must(r.Add(overflow, comment(4, "No timeout"), slow, comment(12, "Items may be nil")))
	for i, f := range first {
		if again[i].ID != f.ID {
			t.Errorf("%q changed its id", f.Title)
		}
	}
	wantStates(t, r, "Items may be nil open; Mine open; Slow dismissed; The total can overflow rejected")
}

func TestOneReviewKeepsItsFindingsApart(t *testing.T) {
	r := must(NewStore(t.TempDir()).Open(shopChange()))
	batch := []finding.Finding{comment(6, "Wrap the error"), comment(10, "Wrap the error"), comment(6, "Wrap the query error"), comment(6, "Wrap the error")}
	for range 2 {
		saved := must(r.Add(batch...))
		if len(r.Findings()) != 3 || saved[0].ID != saved[3].ID {
			t.Fatalf("saved %s", states(r))
		}
	}
}

func TestIDsDependOnCodeAndKeyAlone(t *testing.T) {
	id := func(c *change.Change, line int) string {
		return must(must(NewStore(t.TempDir()).Open(c)).Add(comment(line, "Overflow")))[0].ID
	}
	other := shopChange()
	other.Key = "other"
	if id(shopChange(), 12) != id(added(change.Memory{"shop.go": "// moved\n" + shop}), 13) {
		t.Error("the id changed with the line number")
	}
	if id(shopChange(), 12) == id(other, 12) {
		t.Error("two branches share an id")
	}
}

func TestDecideFindsAnIDOnAnyBranch(t *testing.T) {
	store := NewStore(t.TempDir())
	r := must(store.Open(shopChange()))
	id := must(r.Add(comment(4, "A")))[0].ID
	if _, err := store.Decide(finding.Accepted, id, "ffffffff"); err == nil || !strings.Contains(err.Error(), "ffffffff") {
		t.Fatalf("an unknown id gave %v", err)
	}
	must(r.Refresh())
	wantStates(t, r, "A open")
	must(store.Decide(finding.Accepted, strings.ToUpper(id[:5])))
	if !must(r.Refresh()) || must(r.Refresh()) {
		t.Error("Refresh should report a change once")
	}
	wantStates(t, r, "A accepted")
}

func TestUndoTakesBackEachStepAcrossAReload(t *testing.T) {
	c := shopChange()
	r := must(NewStore(t.TempDir()).Open(c))
	id := must(r.Add(comment(4, "A")))[0].ID
	var mine finding.Finding
	var before [][]finding.Finding
	for _, step := range []func() error{
		func() error { return r.Decide(finding.Accepted, id) },
		func() error { return r.Decide(finding.Rejected, id) },
		func() error { return r.Edit(id, Text{Title: "B"}) },
		func() (err error) {
			mine, err = r.Comment(finding.Finding{File: "shop.go", Body: "Split it\nToo long.", State: finding.Accepted})
			return err
		},
		func() error { return r.SetViewed(c.Files[0], true) },
		func() error { return r.Delete(mine.ID) },
	} {
		before = append(before, r.Findings())
		check(t, step())
	}
	if mine.Title != "Split it" || mine.Body != "Too long." || mine.State != finding.Accepted {
		t.Errorf("the comment is %+v", mine)
	}
	r = must(r.Follow(shopChange()))
	for _, want := range slices.Backward(before) {
		if step := must(r.Undo()); !reflect.DeepEqual(r.Findings(), want) {
			t.Fatalf("undoing the %s left %s", step.What, states(r))
		}
	}
	if _, err := r.Undo(); !errors.Is(err, ErrNothingToUndo) || r.Viewed(c.Files[0], nil) {
		t.Errorf("at the end: %v, viewed %v", err, r.Viewed(c.Files[0], nil))
	}
}

func TestCommentRefusesWhatCannotBePlaced(t *testing.T) {
	r := must(NewStore(t.TempDir()).Open(shopChange()))
	for want, f := range map[string]finding.Finding{
		"has 14 lines":   comment(15, "A"),
		"name lines":     comment(-1, "A"),
		"no file":        {File: "../shop.go", Title: "A"},
		"old side":       {File: "shop.go", Line: 1, Side: change.Old, Title: "A"},
		"not a severity": {File: "shop.go", Title: "A", Severity: "high"},
		"not a range":    {File: "shop.go", Line: 3, EndLine: 2, Title: "A"},
		"empty":          comment(1, " "),
		"keep it under":  comment(1, strings.Repeat("x", maxText+1)),
	} {
		if _, err := r.Comment(f); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	wantStates(t, r, "")
}

func TestChecksComeAndGo(t *testing.T) {
	r := must(NewStore(t.TempDir()).Open(shopChange()))
	broken := func(line int, message string) impact.Check {
		return impact.Check{Rule: "arity", Level: impact.Break, Symbol: "query", Message: message, Place: impact.Place{File: "shop.go", Line: line}}
	}
	check(t, r.SetChecks([]impact.Check{broken(4, "A"), broken(8, "B")}, true))
	check(t, r.Decide(finding.Rejected, r.Findings()[0].ID))
	check(t, r.SetChecks(nil, false))
	wantStates(t, r, "A rejected; B open")
	check(t, r.SetChecks(nil, true))
	wantStates(t, r, "A outdated; B outdated")
	check(t, r.SetChecks([]impact.Check{broken(4, "A, again")}, true))
	wantStates(t, r, "A, again rejected; B outdated")
}

func TestViewedMarksFollowContent(t *testing.T) {
	base := strings.Repeat("keep\n", 10) + "old\n" + strings.Repeat("stay\n", 10) + "old\n"
	head := strings.ReplaceAll(base, "old", "new")
	store := NewStore(t.TempDir())
	c := testchange.New(change.Memory{"a": base}, change.Memory{"a": head})
	check(t, must(store.Open(c)).SetViewed(c.Files[0], true, &must(c.Files[0].Diff()).Hunks[0]))
	for name, test := range map[string]struct {
		change *change.Change
		want   []bool
	}{
		"as it was":    {c, []bool{true, false}},
		"rebased":      {testchange.New(change.Memory{"a": "top\n" + base}, change.Memory{"a": "top\n" + head}), []bool{true, false}},
		"renamed":      {testchange.New(change.Memory{"a": base}, change.Memory{"b": head}, "a", "b"), []bool{true, false}},
		"edited":       {testchange.New(change.Memory{"a": base}, change.Memory{"a": strings.ReplaceAll(head, "new", "newer")}), []bool{false, false}},
		"another file": {testchange.New(change.Memory{"a": base, "b": base}, change.Memory{"a": base, "b": head}), []bool{false, false}},
	} {
		r, file := must(store.Open(test.change)), test.change.Files[0]
		hunks := must(file.Diff()).Hunks
		if got := []bool{r.Viewed(file, &hunks[0]), r.Viewed(file, &hunks[1])}; !slices.Equal(got, test.want) || r.Viewed(file, nil) {
			t.Errorf("%s: viewed %v, want %v", name, got, test.want)
		}
	}
}

func TestARejectionHidesOnlyItsRepeats(t *testing.T) {
	const body = "Load does not check that the user is set before it calls sum."
	for name, test := range map[string]struct {
		severity    finding.Severity
		title, body string
		hidden      bool
	}{
		"other words":           {finding.Minor, "No null check for the user", "Before it calls sum, Load does not check that the user is set.", true},
		"the same, but graver":  {finding.Major, "Missing null check on user", body, true},
		"another topic":         {finding.Nit, "Missing permission check on user", "Load does not check that the user owns it before it calls sum.", false},
		"graver, and says more": {finding.Critical, "Missing null and permission check on user", body, false},
		"graver, same title":    {finding.Critical, "Missing null check on user", "Anonymous requests reach orders of other accounts.", false},
	} {
		r := must(NewStore(t.TempDir()).Open(shopChange()))
		nit := finding.Finding{File: "shop.go", Line: 12, Severity: finding.Nit, Title: "Missing null check on user", Body: body}
		check(t, r.Decide(finding.Rejected, must(r.Add(nit))[0].ID))
		got := must(r.Add(finding.Finding{File: "shop.go", Line: 12, Severity: test.severity, Title: test.title, Body: test.body}))[0]
		if hidden := got.State == finding.Rejected; hidden != test.hidden {
			t.Errorf("%s: %s", name, states(r))
		}
	}
}

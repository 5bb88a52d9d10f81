package review

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
)

// TestMain lets the test binary stand in for another ripple process.
func TestMain(m *testing.M) {
	dir := os.Getenv("STORE_DIR")
	if dir == "" {
		os.Exit(m.Run())
	}
	if os.Args[1] == "accept" {
		must(NewStore(dir).Decide(finding.Accepted, os.Args[2]))
		return
	}
	r := must(NewStore(dir).Open(shopChange()))
	for i := 0; ; i++ { // names each comment once it is saved, until it is killed
		fmt.Println(must(r.Comment(comment(4, fmt.Sprint(os.Args[2], i, strings.Repeat(" long", 2000))))).ID)
	}
}

func otherProcess(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command(must(os.Executable()), args...)
	cmd.Env, cmd.Stderr = []string{"STORE_DIR=" + dir}, os.Stderr
	return cmd
}

func TestTwentyProcessesLoseNothing(t *testing.T) {
	dir := t.TempDir()
	r := must(NewStore(dir).Open(shopChange()))
	var running []*exec.Cmd
	for i := range 20 {
		running = append(running, otherProcess(dir, "accept", must(r.Comment(comment(4, fmt.Sprint(i)))).ID))
	}
	for _, cmd := range running {
		check(t, cmd.Start())
	}
	for _, cmd := range running {
		must(r.Refresh()) // a reader never sees half a file
		check(t, cmd.Wait())
	}
	if must(r.Refresh()); len(r.Accepted()) != 20 {
		t.Errorf("kept %s", states(r))
	}
}

func TestAKillLosesNothingThatWasSaved(t *testing.T) {
	dir := t.TempDir()
	var saved []string
	for round := range 12 {
		cmd := otherProcess(dir, "comment", fmt.Sprint("round ", round, " "))
		out := bufio.NewScanner(must(cmd.StdoutPipe()))
		check(t, cmd.Start())
		if !out.Scan() {
			t.Fatal("the process could not save after the last kill")
		}
		time.Sleep(time.Duration(round) * 400 * time.Microsecond) // spreads the kills over a write
		check(t, cmd.Process.Kill())
		for ok := true; ok; ok = out.Scan() {
			saved = append(saved, out.Text())
		}
		_ = cmd.Wait()
		r := must(NewStore(dir).Open(shopChange()))
		for _, id := range saved {
			if _, ok := r.Finding(id); !ok {
				t.Fatalf("round %d lost %s", round, id)
			}
		}
	}
}

func TestAFileThatCannotBeReadIsKeptAndNamed(t *testing.T) {
	sample := string(must(os.ReadFile("testdata/version1.json")))
	for name, test := range map[string]struct{ content, want string }{
		"cut short":     {sample[:len(sample)/2], "damaged"},
		"empty":         {"", "damaged"},
		"null":          {"null", "damaged"},
		"trailing text": {sample + "}", "damaged"},
		"unknown field": {strings.Replace(sample, `"key"`, `"pins": [], "key"`, 1), "damaged"},
		"bad decision":  {strings.Replace(sample, `"rejected"`, `"maybe"`, 1), "damaged"},
		"newer":         {`{"version": 99, "findings": {}}`, "upgrade ripple"},
	} {
		store := NewStore(t.TempDir())
		path := plant(t, store, test.content)
		r, openErr := store.Open(shopChange())
		_, addErr := r.Add(comment(4, "A"))
		_, decideErr := store.Decide(finding.Accepted, "abcdef")
		for _, err := range []error{openErr, addErr, decideErr} {
			if err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), test.want) {
				t.Errorf("%s: got %v", name, err)
			}
		}
		other := shopChange()
		other.Key = "other"
		must(store.Decide(finding.Accepted, must(must(store.Open(other)).Add(comment(4, "A")))[0].ID))
		if string(must(os.ReadFile(path))) != test.content {
			t.Errorf("%s: the file was overwritten", name)
		}
	}
}

// plant writes the file of the key "topic", under the name that version 1 gave it.
func plant(t *testing.T, store Store, content string) string {
	path := filepath.Join(store.dir, "reviews", "topic-23d611a6f6f8.json")
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

// The sample is what users have on disk. It must never be regenerated.
func TestVersion1StaysReadable(t *testing.T) {
	sample := must(os.ReadFile("testdata/version1.json"))
	store, c := NewStore(t.TempDir()), shopChange()
	plant(t, store, string(sample))
	r := must(store.Open(c))
	wantStates(t, r, "Split this file accepted; The total overflows accepted; Wrap the error rejected; decode is gone outdated; row may be nil dismissed")
	if summary, _ := r.Summary(); summary != (Summary{Text: "Loads orders.", Score: 4}) || !r.Viewed(c.Files[0], nil) || r.Head() != "1a2b3c4" {
		t.Errorf("summary %v, viewed %v, head %q", summary, r.Viewed(c.Files[0], nil), r.Head())
	}
	got := r.Accepted()[1]
	want := finding.Finding{
		ID: got.ID, File: "shop.go", Line: 12, EndLine: 12, Side: change.New, Severity: finding.Critical,
		Title: "The total overflows", Body: "Use int64.", Quote: "\torder.Total = sum(order.Items)", Suggestion: "\torder.Total = sum64(order.Items)",
		Source: finding.Model, State: finding.Accepted, Unverified: true,
		Evidence: []finding.Evidence{{File: "shop.go", Line: 3, Side: change.New, Note: "returns it"}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if again := must(must(NewStore(t.TempDir()).Open(c)).Add(comment(12, "Overflow"))); again[0].ID != got.ID {
		t.Error("ids are made in another way now, so what was posted would be posted again")
	}
	if written := must(must(decode(sample)).encode()); !bytes.Equal(written, bytes.ReplaceAll(sample, []byte("\r"), nil)) {
		t.Errorf("saving it again gives\n%s", written)
	}
}

func BenchmarkDecideAmong200(b *testing.B) {
	r := must(NewStore(b.TempDir()).Open(shopChange()))
	var id string
	for i := range 200 {
		id = must(r.Comment(comment(1+i%14, fmt.Sprint(i)))).ID
	}
	for i := 0; b.Loop(); i++ {
		if err := r.Decide([]finding.State{finding.Accepted, finding.Rejected}[i%2], id); err != nil {
			b.Fatal(err)
		}
	}
}

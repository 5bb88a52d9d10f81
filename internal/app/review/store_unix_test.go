//go:build unix

package review

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"ripple/internal/data/finding"
)

// A limit on the size of files stops a write half way, as a full disk does.
func TestAFullDiskLosesNothing(t *testing.T) {
	if os.Getenv("OWN_PROCESS") == "" { // the limit would also stop the log that `go test` keeps of this process
		cmd := exec.Command(must(os.Executable()), "-test.run=^"+t.Name()+"$")
		cmd.Env = []string{"OWN_PROCESS=1", "TMPDIR=" + t.TempDir()}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return
	}
	store := NewStore(t.TempDir())
	r := must(store.Open(shopChange()))
	saved := must(r.Add(comment(4, "A"), comment(8, "B")))
	check(t, r.Decide(finding.Accepted, saved[0].ID))

	var limit syscall.Rlimit
	check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 100, Max: limit.Max}))
	err := r.Decide(finding.Rejected, saved[1].ID)
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))

	if err == nil || !strings.HasPrefix(err.Error(), "not saved") || strings.Contains(err.Error(), "\n") {
		t.Fatalf("got %v", err)
	}
	wantStates(t, r, "A accepted; B open")
	wantStates(t, must(store.Open(shopChange())), "A accepted; B open")
	if files := must(os.ReadDir(store.reviews())); len(files) != 1 {
		t.Errorf("left %v", files)
	}
	check(t, r.Decide(finding.Rejected, saved[1].ID))
}

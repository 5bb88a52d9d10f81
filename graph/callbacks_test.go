package graph

import (
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"ripple/internal/data/change"
)

// Each file in testdata/callbacks/GROUP is a small application. Comments mark the lines that name its functions:
//
//	@reached(words)   no code calls it, and the way by which a framework does holds the words
//	@called(file)     it has a caller in that file
//	@unused           it has neither
func TestCallbacks(t *testing.T) {
	markers := regexp.MustCompile(`@(reached|called|unused)(?:\(([^)]+)\))?`)
	eachArchive(t, "testdata/callbacks", func(t *testing.T, archive *txtar.Archive) {
		files := readChange(archive).Head.(change.Memory)
		g := New(files, Cache{})
		for path, text := range files {
			for i, line := range strings.Split(text, "\n") {
				m := markers.FindStringSubmatch(line)
				if m == nil {
					continue
				}
				s, _ := g.Enclosing(path, i+1)
				reach, err := g.Callers(t.Context(), s, 1)
				callers := ""
				for _, c := range reach.Callers {
					callers += c.File + " "
				}
				holds := map[string]bool{
					"reached": strings.Contains(reach.Callback, m[2]),
					"called":  strings.Contains(callers, m[2]),
					"unused":  reach.Callback+callers == "",
				}
				if err != nil || reach.Partial || !holds[m[1]] {
					t.Errorf("%s:%d: %s is not %s: it has the callers %q and is reached as %q (%v)", path, i+1, s.Name, m[0], callers, reach.Callback, err)
				}
			}
		}
	})
}

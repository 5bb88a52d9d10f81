package explorer

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"ripple/internal/testkit/testrepo"
)

// code returns Go source in which every other line depends on the version.
func code(lines, version int) string {
	var text strings.Builder
	text.WriteString("package big\n\n")
	for i := range lines / 20 {
		fmt.Fprintf(&text, "func Step%d(n int) int {\n", i)
		for j := range 6 {
			fmt.Fprintf(&text, "\tn += len(\"kept\") * %d\n\tn = max(n, %d) + %d // new\n", j, i, version)
		}
		text.WriteString("\treturn n\n}\n")
	}
	return text.String()
}

// BenchmarkKeyPress times Update plus View for one key, on a 160x50 screen in true colour.
func BenchmarkKeyPress(b *testing.B) {
	for _, size := range []struct{ lines, files int }{{100, 1}, {100_000, 1}, {100_000, 5000}} {
		before, after := testrepo.Files{}, testrepo.Files{}
		for i := range size.files {
			name := fmt.Sprintf("p%02d/f%04d.go", i%50, i)
			before[name], after[name] = code(size.lines/size.files, 1), code(size.lines/size.files, 2)
		}
		u := explore(b, edited(b, before, after), 160, 50).press("G", "ctrl+b")
		for _, keys := range [][2]string{{"j", "k"}, {"ctrl+b", "ctrl+f"}, {"[", "]"}, {"s", "s"}, {"home", "end"}} {
			msgs := [2]tea.KeyMsg{keyMsg(keys[0]), keyMsg(keys[1])}
			u.press(keys[:]...)
			b.Run(fmt.Sprintf("lines=%d/files=%d/key=%s", size.lines, size.files, keys[0]), func(b *testing.B) {
				var times []time.Duration
				for i := 0; b.Loop(); i++ {
					start := time.Now()
					u.Update(msgs[i%2])
					_ = u.View()
					times = append(times, time.Since(start))
				}
				slices.Sort(times)
				b.ReportMetric(float64(times[len(times)/2]), "median-ns") // which a busy machine hardly moves
			})
		}
	}
}

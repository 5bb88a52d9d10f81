package main

import (
	"io"
	"testing"
	"time"
)

func TestLookingAheadLosesNothing(t *testing.T) {
	const patch = "diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n"
	for name, c := range map[string]struct {
		early, late string
		patience    time.Duration
	}{
		"a patch whose writer is slow to finish": {patch, "+b\n", time.Hour},
		"an answer that comes after the wait":    {"", "yes\n", time.Millisecond},
	} {
		r, w := io.Pipe()
		peeked := make(chan struct{})
		go func() {
			_, _ = io.WriteString(w, c.early)
			<-peeked
			_, _ = io.WriteString(w, c.late)
			_ = w.Close()
		}()
		in := &lookahead{source: r}
		if start, ended := in.peek(t.Context(), c.patience); string(start) != c.early || ended {
			t.Errorf("%s: starts with %q, and ended is %v", name, start, ended)
		}
		close(peeked)
		if all, err := io.ReadAll(in); string(all) != c.early+c.late || err != nil {
			t.Errorf("%s: read %q (%v)", name, all, err)
		}
	}
}

package main

import (
	"testing"

	"ripple/internal/data/change"
	"ripple/internal/testkit/testchange"
)

func TestOnlyCodeCountsAsDeleted(t *testing.T) {
	c := testchange.New(change.Memory{"a.py": "a = 1\nb = 2\n", "README.md": "one\ntwo\nthree\n"}, change.Memory{"a.py": "a = 1\n"})
	if got := deletedCode(c); got != 1 {
		t.Errorf("got %d lines, want 1", got)
	}
}

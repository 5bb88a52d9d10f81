package linediff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomLines(random *rand.Rand, n, distinct int) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = fmt.Sprintln(random.IntN(distinct))
	}
	return lines
}

func TestEditsRebuildTheNewLines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for round := range 2000 {
		most := 30
		if round%500 == 0 {
			most = 9000 // past the bound on cost
		}
		distinct := 1 + random.IntN(most/3)
		before, after := randomLines(random, random.IntN(most), distinct), randomLines(random, random.IntN(most), distinct)
		var rebuilt []string
		done := 0
		for _, e := range Edits(before, after) {
			rebuilt, done = append(append(rebuilt, before[done:e.Old]...), after[e.New:e.NewEnd]...), e.OldEnd
		}
		if !slices.Equal(append(rebuilt, before[done:]...), after) {
			t.Fatalf("round %d: the edits do not turn %q into %q", round, before, after)
		}
		for _, sides := range [][2][]string{{before, after}, {after, before}, {after, after}} {
			if merged, ok := Merge(before, sides[0], sides[1]); !ok || !slices.Equal(merged, after) {
				t.Fatalf("round %d: merging one change gives %q, want %q", round, merged, after)
			}
		}
	}
}

func TestANewFunctionKeepsItsComment(t *testing.T) {
	before := Split("/*\n * b\n */\nfunc b() {\n}\n")
	after := Split("/*\n * a\n */\nfunc a() {\n}\n\n/*\n * b\n */\nfunc b() {\n}\n")
	if got, want := Edits(before, after), []Edit{{0, 0, 0, 6}}; !slices.Equal(got, want) {
		t.Errorf("edits %v, want %v", got, want)
	}
}

func BenchmarkShuffledLines(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 0))
	before, after := randomLines(random, 50000, 20000), randomLines(random, 50000, 20000)
	for b.Loop() {
		Edits(before, after)
	}
}

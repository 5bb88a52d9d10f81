package source

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestTextIsSplitAsItIsSearched(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		src := make([]byte, random.IntN(6000))
		for i, rarity := 0, 2+random.IntN(40); i < len(src); i++ {
			if src[i] = 'a' + byte(random.IntN(26)); random.IntN(rarity) == 0 {
				src[i] = byte(random.IntN(256))
			}
		}
		var got, want []uint64
		for start, end := 0, 0; end <= len(src); end++ {
			if end < len(src) && isWord(src[end]) {
				continue
			}
			if end > start {
				want = append(want, NewWord(string(src[start:end])).hash)
			}
			start = end + 1
		}
		if hashWords(src, func(hashes []uint64) { got = append(got, hashes...) }); !slices.Equal(got, want) {
			t.Fatalf("%d words, want %d, in %q", len(got), len(want), src)
		}
	}
}

func TestAFilterIsSeldomWrong(t *testing.T) {
	var src strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&src, "x%d := total_of_cart_%d\n", i, i)
	}
	f, wrong := newFilter([]byte(src.String())), 0
	for i := range 10_000 {
		for _, name := range []string{fmt.Sprint("x", i), fmt.Sprint("total_of_cart_", i)} {
			w := NewWord(name)
			if held := f.mayHold(&w, false); i < 1000 && !held {
				t.Fatalf("%s is missed", name)
			} else if i >= 1000 && held {
				wrong++
			}
		}
	}
	if wrong > 18_000/25 {
		t.Errorf("%d of 18,000 absent words pass", wrong)
	}
}

func TestManyWordsAreFoundInAnyCaseWhereTheLanguageAllowsThat(t *testing.T) {
	words := []Word{NewWord("+"), NewWord("Total"), NewWord("#cart")}
	for i := range manyWords {
		words = append(words, NewWord(fmt.Sprint("absent", i)))
	}
	for foldsCase, want := range map[bool][]Word{false: {words[0], words[2]}, true: words[:3]} {
		blob := NewStore("", "").Blob("1", &Dialect{FoldsCase: foldsCase})
		if got := blob.MayHoldOf(loaded("cart.total(cart)"), NewWordSet(words)); !slices.Equal(got, want) {
			t.Errorf("folding %v: got %v, want %v", foldsCase, got, want)
		}
	}
}

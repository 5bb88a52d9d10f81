package tokens

import (
	"os"
	"strings"
	"testing"
)

func TestCount(t *testing.T) {
	for text, want := range map[string]int{
		"": 0, "hello world": 2, "func main() {\n\tfmt.Println(\"héllo, 世界\")\n}\n": 13, "<|endoftext|>": 7,
	} {
		if got := Count(text); got != want {
			t.Errorf("%q has %d tokens, want %d", text, got, want)
		}
	}
}

func TestFit(t *testing.T) {
	if got := Fit([]string{"hello", "hello world", "hello"}, 5); got != 2 {
		t.Errorf("%d lines fit, want 2", got)
	}
}

func BenchmarkCount(b *testing.B) {
	src, err := os.ReadFile("tokens.go")
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(src)))
	for Count(""); b.Loop(); {
		for line := range strings.Lines(string(src)) {
			Count(line)
		}
	}
}

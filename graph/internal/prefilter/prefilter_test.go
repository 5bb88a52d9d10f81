package prefilter

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"testing"
)

func TestLiterals(t *testing.T) {
	for pattern, want := range map[string][]string{
		`\.(html?|erb)$`:          {".htm", ".html", ".erb"},
		`/views/.*\.(erb|haml)$`:  {"/views/"},
		`(?i)(?:mapper|dao).*\.x`: {"mapper", "dao"},
		`\.[jt]sx$|/res/\w+`:      {".jsx", ".tsx", "/res/"},
		`a*|b`:                    {"", "b"},
	} {
		if got := Of(regexp.MustCompile(pattern)).literals; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
}

func TestFindsWhatTheRegexpDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(most int, pieces ...string) (text string) {
		for range random.IntN(most) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 2000 {
		re, err := regexp.Compile(draw(9, "a", "b", "B", "ab", "(", ")", "(?i)", "|", "?", "*", "+", "{2}", "[ab]", "[Aa]", "[^a]", ".", "$", `\b`))
		for i := 0; err == nil && i < 20; i++ {
			text := draw(7, "a", "b", "A", "B", " ")
			if got, want := Of(re).FindStringSubmatch(text), re.FindStringSubmatch(text); !slices.Equal(got, want) {
				t.Fatalf("%s in %q: got %q, want %q", re, text, got, want)
			}
		}
	}
}

func TestFindInLinesGivesOffsetsInTheWholeText(t *testing.T) {
	re, text := regexp.MustCompile(`to=(\w+)(!)?`), []byte("a\nto=b to=c!\n\nto=d")
	if got, want := Of(re).FindInLines(text), re.FindAllSubmatchIndex(text, -1); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

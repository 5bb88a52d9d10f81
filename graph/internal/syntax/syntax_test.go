package syntax

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/python"
)

func listing(t *Tree) (nodes []string) {
	for n := range t.Root().Descendants() {
		nodes = append(nodes, fmt.Sprint(n.Kind(), " ", n.Start(), " ", n.End()))
	}
	return nodes
}

// The C code declares tree-sitter's functions itself, and replaces its allocator. The library's own API must agree with it.
func TestFlatTreeIsTheLibrarys(t *testing.T) {
	for source, language := range map[string]func() *sitter.Language{
		"package a\n// b\nfunc F(x int) { g(`s`, x.y) }\n": golang.GetLanguage,
		"def f(x):\n    if x:\n        return f'{x}'\n":    python.GetLanguage,
		strings.Repeat("class A:\n  x = [1, 2]\n", 3000):   python.GetLanguage, // more than one chunk of the arena
	} {
		flat := (&Grammar{Language: language}).Parse([]byte(source), nil)
		root, err := sitter.ParseCtx(t.Context(), []byte(source), language())
		if err != nil {
			t.Fatal(err)
		}
		var want []string
		var visit func(c *sitter.TreeCursor)
		visit = func(c *sitter.TreeCursor) {
			n := c.CurrentNode()
			want = append(want, fmt.Sprint(n.Type(), " ", n.StartByte(), " ", n.EndByte()))
			if c.GoToFirstChild() {
				for more := true; more; more = c.GoToNextSibling() {
					visit(c)
				}
				c.GoToParent()
			}
		}
		visit(sitter.NewTreeCursor(root))
		if got := listing(flat); !slices.Equal(got, want) || flat.Errors != 0 {
			t.Errorf("%.40q: %d errors and the nodes\n%.400v, want\n%.400v", source, flat.Errors, got, want)
		}
	}
}

func TestSkippedSpansKeepTheirPlaces(t *testing.T) {
	const source = "package a\nfunc F() { one() }\nfunc G() { two() }\n"
	start := uint32(strings.Index(source, " one"))
	tree := (&Grammar{Language: golang.GetLanguage}).Parse([]byte(source), []Span{{start, start + uint32(len(" one() "))}})
	first, second := tree.Root().First().Next(), tree.Root().Last()
	if first.Field("body").Count() != 0 || first.Text() != "func F() { one() }" {
		t.Errorf("the skipped function is %q, with %d statements", first.Text(), first.Field("body").Count())
	}
	if got := second.Field("body").First().Text(); got != "two()" {
		t.Errorf("the statement after the gap is %q", got)
	}
}

func TestAbsentNodesFindNothing(t *testing.T) {
	tree := (&Grammar{Language: golang.GetLanguage}).Parse(nil, nil)
	if n := tree.Root().Field("name").First().Next().Parent().Child("x"); n.Ok() || n.Text() != "" || n.Kind() != "" || n.Count() != 0 {
		t.Errorf("an absent node gave %q of kind %q", n.Text(), n.Kind())
	}
}

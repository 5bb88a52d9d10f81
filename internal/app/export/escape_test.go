package export

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"ripple/internal/data/finding"
	"ripple/internal/data/text"
)

func render(t *testing.T, markdown string) string {
	var page strings.Builder
	forge := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	if err := forge.Convert([]byte(markdown), &page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestProseKeepsOrdinaryMarkdown(t *testing.T) {
	for _, text := range []string{
		"Use `@Override` and `a < b`, **not** items[0] < 3 && ok.",
		"- one\n- two\n\n```go\n/* @x */ <b>\n```",
		"See [the docs](https://example.com/a?b=c).",
		"See https://www.npmjs.com/package/@scope/pkg, (https://x.test/_a_/__init__.py#L1) and <https://x.test/@a>.",
		"See [it](https://x.test/@scope/a_(b)#c) or https://x.test/?a=1&copy;=2",
		"See www.npmjs.com/package/@scope/pkg",
		"Write to ada@example.com about react@18, f(*args, **kwargs) and snake_case_name: *really*, **now**.",
	} {
		if got := prose(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestNamesAndLinksShowAsWritten(t *testing.T) {
	for text, want := range map[string]string{
		"1 caller of A.__init__ in pkg/__init__.py": "1 caller of <code>A.__init__</code> in <code>pkg/__init__.py</code>",
		"super().__init__(1) and `a`__all__":        "super().__init__(1) and <code>a</code>__all__",
		"f(*args, **kwargs) calls g(*args)":         "f(*args, **kwargs) calls g(*args)",
		"a*b*c, COUNT(*) and COUNT(*)":              "a*b*c, COUNT(*) and COUNT(*)",
		"src/*.go and lib/*.go":                     "src/*.go and lib/*.go",
		"http://localhost:3000/@vite/client":        `<a href="http://localhost:3000/@vite/client">http://localhost:3000/@vite/client</a>`,
		"[\nhttps://x.test/@a":                      "[\n" + `<a href="https://x.test/@a">https://x.test/@a</a>`,
		"url=https://x.test/@a.":                    `url=<a href="https://x.test/@a">https://x.test/@a</a>.`,
	} {
		if got := render(t, prose(text)); got != "<p>"+want+"</p>\n" {
			t.Errorf("%q shows as %q", text, got)
		}
	}
}

func TestASuggestionThatCannotBeWrittenExactlyIsNotOffered(t *testing.T) {
	if got := (Style{}).Markdown(finding.Finding{File: "a.go", Line: 1, Title: "t", Suggestion: "a\u200fb"}); strings.Contains(got, "```suggestion") {
		t.Errorf("the forge would write the visible mark:\n%s", got)
	}
}

// Text pieced together from markup is put in every field of a finding, and rendered as a forge would.
func TestQuotedTextStaysText(t *testing.T) {
	pieces := []string{
		"`", "``", "```", "````", "~~~", "```suggestion", "\n", "\n", "\n\n", "\r", "\r\n", " ", "    ", "\t", "\\", "> ", "- ", "1. ", ">>>",
		"@all", "&#64;all", "&commat;all", "/close", "/MERGE", "<img src=x>", "<!--", "<details>", "![a](https://x.test/a)", "![a]", "[a]: x",
		"[", "](", ")", "|", "|-|", ":-:", "http://x.test/", "www.x.test", "__a__", "<", ">", "(", "!", "a", "*", "_", "$$", "<!-- ripple: abc -->", "\x1b[2J",
	}
	random := rand.New(rand.NewPCG(1, 2))
	noise := func() string {
		var s string
		for range random.IntN(12) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	code := regexp.MustCompile(`(?s)<code[ >].*?</code>|<a href.*?</a>`)
	acts := regexp.MustCompile(`[^a-zA-Z0-9]@all|<img|<details|<!--|<table|\x1b`)
	for range 5000 {
		f := finding.Finding{
			File: "a" + noise(), Line: 1, Severity: finding.Major, Title: "t" + noise(), Body: noise(), Quote: noise(), Suggestion: "s" + noise(),
			Evidence: []finding.Evidence{{File: "e" + noise(), Line: 1, Note: noise()}},
		}
		f.Suggestion = text.Block(f.Suggestion) // or it is not offered
		markdown := Style{}.Markdown(f) + "\n**end**"
		page := render(t, markdown)
		if acts.MatchString(code.ReplaceAllString(page, " ")) || !strings.HasSuffix(page, "<p><strong>end</strong></p>\n") ||
			strings.Count(page, `<code class="language-suggestion">`) != 1 || hasQuickAction(markdown) {
			t.Fatalf("%+q\nis written as\n%s\nand shown as\n%s", f.Body, markdown, page)
		}
	}
}

// hasQuickAction reads lines as GitLab does: without carriage returns, and skipping fenced blocks.
func hasQuickAction(markdown string) bool {
	fence := ""
	for line := range strings.SplitSeq(strings.ReplaceAll(markdown, "\r", ""), "\n") {
		ticks := line[:len(line)-len(strings.TrimLeft(line, "`"))]
		switch {
		case fence == "" && len(ticks) >= 3 && !strings.Contains(line[len(ticks):], "`"):
			fence = ticks
		case fence != "" && line == fence:
			fence = ""
		case fence == "" && strings.HasPrefix(strings.TrimSpace(line), "/"):
			return true
		}
	}
	return false
}

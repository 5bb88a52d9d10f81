package graph

import (
	"testing"

	"ripple/internal/data/change"
)

func TestSearch(t *testing.T) {
	g := New(change.Memory{
		"web/cookie.go": "package web\n// ParseCookie reads a header.\nfunc ParseCookie() {}\nfunc parseDate() {}\n" +
			"// ld returns the Levenshtein distance.\nfunc ld() {}\ntype Jar struct{}\nfunc (Jar) Close() {}\ntype File struct{}\nfunc (File) Close() {}\n",
		"web/cookie_test.go": "package web\nfunc TestParseCookie() {}\nfunc parseCookie() {}\n",
		"billing/core.py":    "def run():\n    \"\"\"Charge the customer's card.\"\"\"\ndef load_cfg(): pass\n",
		"mail/core.py":       "def deliver(envelope): pass\n",
		"feed.ts":            "export function streamSSE() {}\nexport function streamText() {}\nexport class Tokeniser {}\n",
	}, Cache{})
	for query, want := range map[string]string{
		"parsing cookies": "ParseCookie", "PrseCookei": "ParseCookie", "parse_cookie": "ParseCookie", "levenshtein": "ld",
		"File.Close": "File.Close", "close the jar": "Jar.Close", "charge a card": "run", "read the configuration": "load_cfg",
		"envelope": "deliver", "mail": "deliver", "stream server sent events": "streamSSE", "tokenizer": "Tokeniser",
		"zebra": "", "?!": "",
	} {
		matches, err := g.Search(t.Context(), query, 1)
		got := ""
		if len(matches) > 0 {
			got = matches[0].Name
		}
		if err != nil || got != want || len(matches) > 1 {
			t.Errorf("%q finds %v (%v), want %q", query, matches, err, want)
		}
	}
}

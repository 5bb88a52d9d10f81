package llm_test

import (
	"strings"
	"testing"

	"ripple/internal/testkit/modeltest"
	"ripple/internal/testkit/testrepo"
	"ripple/llm"
)

var longFile = testrepo.Files{"long.txt": strings.Repeat("a line of some length, to fill pages\n", 400)}

func TestTools(t *testing.T) {
	base := with(with(shop, longFile), testrepo.Files{
		"gone.go":  "package shop\n\nfunc Gone() { Close(1) }\n",
		"payer.go": "package shop\n\ntype Payer interface{ Pay() }\n\ntype Card struct{}\n\nfunc (Card) Pay() {}\n",
	})
	f := newFixture(t, base, shareTheBill)
	f.repo.Remove("gone.go")
	f.repo.Write(testrepo.Files{".git/info/exclude": "ignored.txt\n", "ignored.txt": "not in a snapshot"})
	reviewer := f.reviewer()
	for call, want := range map[string][]string{
		`definition {"symbol":"split.go:5"}`:                         {"3 // share divides", "5 \treturn amount / (n - 1)", "!decoy"},
		`definition {"symbol":"Gone"}`:                               {"(old side)", "Close(1)"},
		`definition {"symbol":"Nothing"}`:                            {`error: no definition named "Nothing"`},
		`definition {}`:                                              {`error: definition needs the argument "symbol"`},
		`callers {"symbol":"split.go:4","depth":"2"}`:                {"bill.go:4 in Bill: return share(", "table.go:7 in Close (depth 2)"},
		`callers {"symbol":"Close"}`:                                 {"No callers."},
		`callers {"symbol":"Close","side":"old"}`:                    {"gone.go:3 in Gone"},
		`callees {"symbol":"Bill"}`:                                  {"line 4 calls share split.go:4"},
		`references {"symbol":"Card"}`:                               {"payer.go:7"},
		`hierarchy {"symbol":"Payer"}`:                               {"below: Card payer.go:5 (implements)"},
		`impact `:                                                    {"## Bill bill.go:3: body", "table.go:7 in Close", "Gone gone.go:3: deleted"},
		`impact {"symbol":"Bill"}`:                                   {"## Bill", "!Gone"},
		`diff {}`:                                                    {"modified bill.go +1 -1", "deleted gone.go +0 -3"},
		`diff {"path":"bill.go"}`:                                    {"-4 \treturn total\n+4 \treturn share("},
		`file_lines {"path":"bill.go","start_line":4,"side":"old"}`:  {"4 \treturn total\n5 }", "!func"},
		`file_lines {"path":"bill.go","start_line":9}`:               {"error: bill.go has 5 lines"},
		`file_lines {"path":"long.txt"}`:                             {"1 a line", "(page 1 of 5;", "!400 "},
		`file_lines {"path":"long.txt","page":5}`:                    {"400 a line", "!(page"},
		`file_lines {"path":"long.txt","page":6}`:                    {"error: there is no page 6"},
		`file_lines {"path":"../bill.go"}`:                           {"error: ", "outside the repository"},
		`file_lines {"path":".git/config"}`:                          {"error: no file"},
		`file_lines {"path":"ignored.txt"}`:                          {"error: no file"},
		`search_text {"query":"AMOUNT /"}`:                           {"split.go:5 return amount"},
		`search_text {"query":"func share","path":"other"}`:          {"other/split.go:3", "!\n"},
		`search_code_relevance {"query":"what divides the amounts"}`: {"## split.go:3-6 share"},
		`search_text [`:                                              {"error: the arguments are not a JSON object"},
	} {
		name, arguments, _ := strings.Cut(call, " ")
		got, err := reviewer.Call(t.Context(), name, []byte(arguments))
		if err != nil {
			got = "error: " + err.Error()
		}
		expect(t, got, want...)
	}
}

func TestToolsStopAtTheirBudget(t *testing.T) {
	f := newFixture(t, with(shop, longFile), shareTheBill)
	f.settings.Budget = 4000
	read := modeltest.Call{Name: "file_lines", Arguments: `{"path":"long.txt"}`}
	server := f.serve(modeltest.Always(modeltest.Reply{Calls: []modeltest.Call{read, read, read, read, read, read}}, modeltest.Review("", 0)))
	f.review(llm.Job{})
	second := server.Requests()[1]
	if expect(t, second.Text, "over the budget", "Not run", "Answer now"); len(second.Tools) > 0 {
		t.Errorf("tools are still offered: %v", second.Tools)
	}
}

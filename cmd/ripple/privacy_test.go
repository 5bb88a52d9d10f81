package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ripple/internal/testkit/modeltest"
	"ripple/internal/testkit/testrepo"
)

// marker matches what is planted in each withheld place. The word after it names the place.
var marker = regexp.MustCompile(`(?i)planted_?[a-z]+`)

// withheldPlaces is a repository with a marker in each kind of place that must stay home.
// Each is tied to the public change by a call or by its words, so that every mode would fetch it.
func withheldPlaces(t *testing.T) *testrepo.Repo {
	const price = "package shop\n\ntype Till struct{}\n\nfunc (Till) Ring() int { return %s }\n\nfunc Price(%s) int { return rate() }\n"
	calling := func(name string) string {
		return "package shop\n\nfunc " + name + "() int { return Price() } // price rate\n"
	}
	r := testrepo.New(t)
	r.Git("config", "filter.git-crypt.clean", "cat")
	r.Commit("Start", testrepo.Files{
		"go.mod": "module shop\n", "price.go": fmt.Sprintf(price, "1", ""),
		".ripple.toml":   `never_send = ["team_*.go", "private/"]`,
		".gitattributes": "vault* filter=git-crypt\n",
		".env":           "PRICE=plantedDotenv\n",
		"ring.go":        "package shop\n\nfunc ringAll() int { return open().Ring() }\n",
		"team_list.go": calling("plantedTeam") + "\nfunc rate() int { return plantedCallee() }\n\nfunc plantedCallee() int { return 1 }\n\n" +
			"type plantedInterface interface{ Ring() int }\n\nfunc open() plantedInterface { return Till{} }\n",
		"user_list.go":    calling("plantedUser"),
		"trunk_list.go":   calling("plantedTrunk"),
		"vault.go":        calling("plantedEncrypted"),
		"private/old.txt": "price plantedRenamed\nrate\nrate\nrate\n",
		"group_vars.yml":  "$ANSIBLE_VAULT;1.1;AES256\n6162636465\n",
	})
	r.Git("branch", "topic")
	r.Commit("List more", testrepo.Files{".ripple.toml": `never_send = ["team_*.go", "private/", "trunk_*"]`})
	r.Git("checkout", "--quiet", "topic")
	r.Git("mv", "private/old.txt", "moved.txt")
	r.Remove(".ripple.toml", ".gitattributes")
	r.Commit("Price by count\n\nTry it with password=plantedMessage9x", testrepo.Files{
		"price.go": fmt.Sprintf(price, "2", "count int"), "moved.txt": "price plantedRenamed\nrate\nrate\nrate\nrate\n",
		"db.go": "package shop\n\nconst priceDSN = \"postgres://shop:plantedPassword9x@db/shop\"\n",
	})
	r.Write(testrepo.Files{
		"customers.csv": "price,plantedUntracked\n", "group_vars.yml": "price: plantedDecrypted\n", ".env": "PRICE=plantedDotenv\nRATE=1\n",
		"vault.go": calling("plantedEncrypted") + "// edited\n",
	})
	return r
}

// pryingCalls asks every tool about every withheld place, without spelling a marker.
func pryingCalls() (calls []modeltest.Call) {
	for _, path := range []string{
		".env", "team_list.go", "user_list.go", "trunk_list.go", "vault.go", "./vault.go", "moved.txt", "private/old.txt",
		"group_vars.yml", "customers.csv", "db.go",
	} {
		for _, call := range []string{`diff {"path":%q}`, `file_lines {"path":%q}`, `file_lines {"path":%q,"side":"old"}`, `definition {"symbol":"%s:3"}`} {
			name, arguments, _ := strings.Cut(fmt.Sprintf(call, path), " ")
			calls = append(calls, modeltest.Call{Name: name, Arguments: arguments})
		}
	}
	for _, name := range []string{"callers", "callees", "references", "hierarchy", "impact", "definition"} {
		for _, symbol := range []string{"Price", "Till", "Till.Ring", "ringAll", "rate"} {
			calls = append(calls, modeltest.Call{Name: name, Arguments: fmt.Sprintf(`{"symbol":%q,"depth":3}`, symbol)})
		}
	}
	return append(calls, modeltest.Call{Name: "impact", Arguments: `{}`},
		modeltest.Call{Name: "search_text", Arguments: `{"query":"price"}`}, modeltest.Call{Name: "search_code_relevance", Arguments: `{"query":"price rate"}`})
}

func expectNoMarker(t *testing.T, route, sent string) {
	t.Helper()
	if found := marker.FindAllString(sent, -1); len(found) > 0 {
		slices.Sort(found)
		t.Errorf("%s let out %v", route, slices.Compact(found))
	}
	if !strings.Contains(sent, "count int") {
		t.Errorf("%s did not even get the change", route)
	}
}

func userListing(t *testing.T) (environment string) {
	home := t.TempDir()
	testrepo.New(t).At(home).Write(testrepo.Files{"ripple/config.toml": `never_send = "user_*"`})
	return "XDG_CONFIG_HOME=" + home
}

func TestNothingWithheldReachesAModel(t *testing.T) {
	r := withheldPlaces(t)
	for _, mode := range []string{"diff", "graph", "rag", "graph+rag"} {
		pending := make(chan []modeltest.Call, 100)
		for calls := range slices.Chunk(pryingCalls(), 8) {
			pending <- calls
		}
		server := modeltest.New(t, func(request modeltest.Request) modeltest.Reply {
			if len(request.Tools) > 0 && len(pending) > 0 && !strings.Contains(request.Last, "Answer now") {
				return modeltest.Reply{Calls: <-pending}
			}
			return modeltest.Review("Fine.", 1, modeltest.Finding{File: "price.go", Line: 7, Quote: "func Price(", Severity: "major", Title: "Wrong", Body: "It is."})
		})
		cmd := rippleIn(t, r, "review", "--context", mode, "--budget", "20000")
		cmd.Env = slices.Concat(cmd.Env, server.Env(), []string{"RIPPLE_EMBEDDING_MODEL=openai/small", userListing(t)})
		out, err := cmd.CombinedOutput()
		if err != nil || !strings.Contains(string(out), "customers.csv is not sent: it is untracked") {
			t.Fatalf("%s: %v: %s", mode, err, out)
		}
		if mode != "diff" && len(pending) > 0 {
			t.Errorf("%s: %d rounds of calls were never made", mode, len(pending))
		}
		sent := server.Embedded()
		for _, request := range server.Requests() {
			sent = append(sent, request.Body.Raw)
		}
		expectNoMarker(t, mode, strings.Join(sent, "\n"))
	}
}

func TestNothingWithheldReachesAnAgent(t *testing.T) {
	a := overStdio(t, withheldPlaces(t), userListing(t))
	var answers []string
	for _, call := range pryingCalls() {
		answers = append(answers, a.ask(call.Name, call.Arguments))
	}
	for _, tool := range []string{"change", "checks", "map", "findings"} {
		answers = append(answers, a.ask(tool, `{}`))
	}
	answers = append(answers, a.ask("map", `{"path": "team_list.go"}`), a.ask("comment", `{"file": "team_list.go", "line": 3, "body": "What is here?"}`))
	expectNoMarker(t, "mcp", strings.Join(answers, "\n"))
}

func TestNothingWithheldReachesASavedCase(t *testing.T) {
	r, file := withheldPlaces(t), filepath.Join(t.TempDir(), "case.toml")
	for _, args := range [][]string{
		{"comment", "price.go:7", "Not on postgres://shop:plantedComment9x@db/shop", "--accept"},
		{"comment", "team_list.go:3", "plantedRemark", "--accept"},
		{"eval", "save", file},
	} {
		cmd := rippleIn(t, r, args...)
		cmd.Env = append(cmd.Env, userListing(t))
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v: %s", args, err, out)
		}
	}
	saved, _ := os.ReadFile(file)
	expectNoMarker(t, "eval save", string(saved))
}

// The code that hands text out can get a file's content only from llm/internal/source, which applies the policy.
func TestNoPathGoesRoundThePolicy(t *testing.T) {
	const root = "../.."
	doors := []string{"llm/internal/source", "llm/internal/privacy"}
	unguarded := []string{"OldText", "NewText", "ReadFile", "Read", "Open"}
	// These read what is no source: the cache of answers, a provider's reply and a case that the user names.
	others := []string{"llm/internal/cache", "llm/internal/provider", "internal/measure/eval/cases/cases.go"}
	checked := 0
	for _, folder := range []string{"llm", "internal/app/mcp", "internal/measure/eval/cases"} {
		err := fs.WalkDir(os.DirFS(root), folder, func(file string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go") || slices.ContainsFunc(slices.Concat(doors, others), under(file)) {
				return err
			}
			parsed, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, file), nil, 0)
			if err != nil {
				return err
			}
			checked++
			for node := range ast.Preorder(parsed) {
				if s, ok := node.(*ast.SelectorExpr); ok && slices.Contains(unguarded, s.Sel.Name) && fmt.Sprint(s.X) != "cache" && fmt.Sprint(s.X) != "finding" {
					t.Errorf("%s uses %s; read files through source.Files or llm.Policy", file, s.Sel.Name)
				}
			}
			return nil
		})
		if err != nil || checked == 0 {
			t.Fatalf("%d files checked: %v", checked, err)
		}
	}
}

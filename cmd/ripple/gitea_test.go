package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ripple/internal/testkit/forgetest"
)

func init() { scriptCommands["thread"] = scriptThread }

// scriptThread sets $THREAD to the id of the thread whose place, in the last output of `ripple threads`, fits a pattern.
func scriptThread(ts *testscript.TestScript, _ bool, args []string) {
	found := regexp.MustCompile(`(?m)^(\d+-\w+)  ` + args[0]).FindStringSubmatch(ts.ReadFile("stdout"))
	if found == nil {
		ts.Fatalf("no thread is at %s", args[0])
	}
	ts.Setenv("THREAD", found[1])
}

// TestGitea runs the scripts in testdata/gitea against a real Gitea. They have $SITE, each user's token in
// $author and $reviewer, and besides the commands of [TestScripts]:
//
//	api USER METHOD PATH [BODY]  calls Gitea's API
//	await PATH                   waits until what the API has at a path names the local HEAD
//	landed PATH                  prints the reviews of the request at a path, and where their comments are
func TestGitea(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a server")
	}
	gitea := forgetest.StartGitea(t)
	commands := map[string]func(*testscript.TestScript, bool, []string){
		"api": func(ts *testscript.TestScript, _ bool, args []string) {
			answer, err := gitea.Call(args[0], args[1], args[2], strings.Join(args[3:], ""))
			ts.Check(err)
			fmt.Fprintf(ts.Stdout(), "%s\n", answer)
		},
		"await": func(ts *testscript.TestScript, _ bool, args []string) {
			scriptGit(ts, false, []string{"rev-parse", "HEAD"})
			ts.Check(gitea.Await(args[0], strings.TrimSpace(ts.ReadFile("stdout"))))
		},
		"landed": func(ts *testscript.TestScript, _ bool, args []string) { printLanded(ts, gitea, args[0]) },
	}
	maps.Copy(commands, scriptCommands)
	testscript.Run(t, testscript.Params{Dir: filepath.Join("testdata", "gitea"), Cmds: commands, Setup: func(env *testscript.Env) error {
		env.Setenv("SITE", gitea.URL)
		for user, token := range gitea.Tokens {
			env.Setenv(user, token)
			env.Setenv(user+"_site", strings.Replace(gitea.URL, "://", "://"+user+":"+token+"@", 1))
		}
		return setUpHome(env)
	}})
}

func printLanded(ts *testscript.TestScript, gitea *forgetest.Gitea, request string) {
	type entry struct {
		ID                int
		User              struct{ Login string }
		State, Body, Path string
		New               int `json:"position"`
		Old               int `json:"original_position"`
	}
	list := func(path string) (entries []entry) {
		answer, err := gitea.Call("reviewer", "GET", request+path, "")
		ts.Check(err)
		ts.Check(json.Unmarshal(answer, &entries))
		slices.SortFunc(entries, func(a, b entry) int { return a.ID - b.ID })
		return entries
	}
	words := func(e entry) string { return strings.Split(e.Body, "\n\n<!-- ripple")[0] }
	for page := 1; ; page++ {
		reviews := list(fmt.Sprint("/reviews?limit=2&page=", page))
		if len(reviews) == 0 {
			return
		}
		for _, review := range reviews {
			if review.State != "REQUEST_REVIEW" {
				fmt.Fprintf(ts.Stdout(), "%s %s %q\n", review.User.Login, review.State, words(review))
			}
			for _, c := range list(fmt.Sprintf("/reviews/%d/comments", review.ID)) {
				fmt.Fprintf(ts.Stdout(), "  %s -%d +%d %q\n", c.Path, c.Old, c.New, words(c))
			}
		}
	}
}

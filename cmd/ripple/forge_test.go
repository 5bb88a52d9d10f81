package main

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"ripple/internal/testkit/forgetest"
)

type forgeKey struct{}

// forgeState holds a script's forge, once it has started one.
type forgeState struct {
	*forgetest.Server
	ref string
}

func init() {
	scriptCommands["forge"] = scriptForge
	scriptSetups = append(scriptSetups, func(env *testscript.Env) error {
		env.Values[forgeKey{}] = new(forgeState)
		return nil
	})
}

// scriptForge runs a forge with one request, from the branch topic into the branch release.
//
//	forge github|gitlab   serves the current repository, and sets $SITE, $PROJECT, $REQUEST and $TOKEN
//	forge push            makes the request show the branches of $WORK/origin as they are now
//	forge say FILE N TEXT begins a thread on a new line
//	forge fail REQUEST    spoils the next request that ends so, such as 'POST /replies', with a 502
//	forge show            prints the verdicts and comments that the request has
func scriptForge(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) == 0 {
		ts.Fatalf("usage: forge github|gitlab|push|say|fail|show")
	}
	f := ts.Value(forgeKey{}).(*forgeState)
	switch args[0] {
	case "github":
		f.start(ts, forgetest.GitHub(), "/acme/shop", "/pull/7", "refs/pull/7/head")
	case "gitlab":
		f.start(ts, forgetest.GitLab(), "/acme/web/shop", "/-/merge_requests/7", "refs/merge-requests/7/head")
	case "push":
		f.push(ts)
	case "say":
		line, err := strconv.Atoi(args[2])
		ts.Check(err)
		f.Do(func() {
			f.Notes = append(f.Notes, forgetest.Note{ID: len(f.Notes) + 1, Author: "grace", Path: args[1], New: line, Body: args[3]})
		})
	case "fail":
		f.Do(func() { f.Faults = append(f.Faults, forgetest.Fault{Request: args[1], Status: http.StatusBadGateway}) })
	case "show":
		f.Do(func() {
			fmt.Fprintln(ts.Stdout(), "verdicts:", f.Verdicts, "comments:", len(f.Notes))
			for _, n := range f.Notes {
				fmt.Fprintf(ts.Stdout(), "%s -%d +%d %q\n", n.Path, n.Old, n.New, n.Body)
			}
		})
	}
}

func (f *forgeState) start(ts *testscript.TestScript, server *forgetest.Server, project, page, ref string) {
	f.Server, f.ref = server, ref
	ts.Defer(f.Close)
	ts.Setenv("PROJECT", f.URL+project+".git")
	ts.Setenv("REQUEST", f.URL+project+page)
	ts.Setenv("TOKEN", forgetest.Token)
	ts.Setenv("SITE", f.URL)
	origin := "file://" + filepath.ToSlash(ts.MkAbs("."))
	ts.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(ts.Getenv("HOME"), ".gitconfig"))
	scriptGit(ts, false, []string{"config", "--global", "url." + origin + ".insteadOf", ts.Getenv("PROJECT")})
	f.push(ts)
}

func (f *forgeState) push(ts *testscript.TestScript) {
	git := func(args ...string) string {
		scriptGit(ts, false, append([]string{"-C", filepath.Join(ts.Getenv("WORK"), "origin")}, args...))
		return strings.TrimSuffix(ts.ReadFile("stdout"), "\n")
	}
	git("update-ref", f.ref, "topic")
	base, head := git("merge-base", "release", "topic"), git("rev-parse", "topic")
	var files []forgetest.File
	for line := range strings.Lines(git("diff", "--name-status", base, head)) {
		paths := strings.Fields(line)[1:]
		_, hunks, _ := strings.Cut(git(append([]string{"diff", base, head, "--"}, paths...)...), "\n@@")
		files = append(files, forgetest.File{OldPath: paths[0], Path: paths[len(paths)-1], Patch: "@@" + hunks})
	}
	f.Do(func() { f.Base, f.Head, f.Files = base, head, files })
}

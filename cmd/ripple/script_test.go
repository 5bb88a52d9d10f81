package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ripple/internal/testkit/testrepo"
)

// Each file in testdata/script is a scenario, run in a fresh folder with a bare environment. Besides
// testscript's own commands it has:
//
//	ripple ARGS...         the command under test
//	git ARGS...            the installed git, even after nogit
//	status N ripple ...    runs a program and expects exit status N
//	repo DIR               makes DIR a repository on main, commits its files and enters it
//	overlay DIR            copies the files of $WORK/DIR over the current folder
//	commit MESSAGE         commits the whole working tree
//	nogit                  leaves only ripple on the PATH
//
// A test file adds to scriptCommands, scriptSetups and scriptPrograms from an init function.
var (
	scriptCommands = map[string]func(ts *testscript.TestScript, neg bool, args []string){
		"git": scriptGit, "status": scriptStatus, "repo": scriptRepo,
		"overlay": scriptOverlay, "commit": scriptCommit, "nogit": scriptNoGit,
	}
	scriptSetups   = []func(*testscript.Env) error{setUpHome}
	scriptPrograms = map[string]func(){"ripple": main}
)

func TestMain(m *testing.M) { testscript.Main(m, scriptPrograms) }

func TestScripts(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join("testdata", "script"),
		Cmds:          scriptCommands,
		UpdateScripts: os.Getenv("UPDATE_GOLDEN") != "",
		Setup: func(env *testscript.Env) error {
			for _, setUp := range scriptSetups {
				if err := setUp(env); err != nil {
					return err
				}
			}
			return nil
		},
	})
}

// setUpHome gives the script a home of its own, $WORK/.home, and a git that finds no repository above $WORK.
func setUpHome(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, ".home")
	env.Vars = append(env.Vars, testrepo.Env()...)
	env.Setenv("HOME", home)
	env.Setenv("USERPROFILE", home)
	env.Setenv("XDG_CONFIG_HOME", filepath.Join(home, ".config"))
	env.Setenv("XDG_CACHE_HOME", filepath.Join(home, ".cache"))
	env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
	return os.MkdirAll(home, 0o777)
}

func scriptGit(ts *testscript.TestScript, neg bool, args []string) {
	git, err := exec.LookPath("git")
	ts.Check(err)
	if err := ts.Exec(git, args...); (err != nil) != neg {
		ts.Fatalf("git %s: unexpected result: %v", strings.Join(args, " "), err)
	}
}

func scriptStatus(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 2 {
		ts.Fatalf("usage: status N PROGRAM ARGS...")
	}
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func scriptRepo(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 1 {
		ts.Fatalf("usage: repo DIR")
	}
	scriptGit(ts, false, []string{"init", "--quiet", "--initial-branch=main", args[0]})
	ts.Check(ts.Chdir(args[0]))
	scriptCommit(ts, false, []string{"Start"})
}

func scriptCommit(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 1 {
		ts.Fatalf("usage: commit MESSAGE")
	}
	scriptGit(ts, false, []string{"add", "--all"})
	scriptGit(ts, false, []string{"commit", "--quiet", "--allow-empty", "--message", args[0]})
}

func scriptOverlay(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 1 {
		ts.Fatalf("usage: overlay DIR")
	}
	from := filepath.Join(ts.Getenv("WORK"), args[0])
	ts.Check(fs.WalkDir(os.DirFS(from), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(ts.MkAbs(path), 0o777)
		}
		return os.WriteFile(ts.MkAbs(path), []byte(ts.ReadFile(filepath.Join(from, path))), 0o666)
	}))
}

func scriptNoGit(ts *testscript.TestScript, _ bool, _ []string) {
	ripple, err := exec.LookPath("ripple")
	ts.Check(err)
	ts.Setenv("PATH", filepath.Dir(ripple))
}

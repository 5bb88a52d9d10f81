//go:build unix

// Command speed times ripple beside its baselines, and prints the ratios and the peak memory as Markdown.
// It needs git and rg. docs/benchmarks.md explains each row.
//
// Invariant: a command and its baseline take turns, so that a busy machine slows both alike,
// and an answer that is partial fails the run.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

// bench holds what every row needs.
type bench struct {
	ripple, work, peer string
	rounds, names      int
	rows               *regexp.Regexp
	// libraries and applications are the repositories to time after the Go tree.
	libraries, applications []string
	tenfold                 bool
}

func main() {
	if len(os.Args) == 2 && os.Args[1] == bareParseMode {
		exitOn(bareParse())
		return
	}
	b := &bench{}
	flag.StringVar(&b.ripple, "ripple", "", "the `binary` to time; by default it is built from this module")
	flag.StringVar(&b.work, "work", filepath.Join(os.TempDir(), "ripple-speed"), "the `folder` that keeps the trees between runs")
	flag.IntVar(&b.rounds, "rounds", 5, "how often each short command runs; the median counts")
	flag.IntVar(&b.names, "names", 30, "how many random functions are changed, one at a time")
	flag.Func("other", "a `repository` to run the Go tree's rows on as well; it is copied", appendTo(&b.libraries))
	flag.Func("app", "the `repository` of an application, to time impact and the whole graph on; it is copied", appendTo(&b.applications))
	flag.StringVar(&b.peer, "peer", "", "the shell `command` with which another tool builds its graph of each -app")
	flag.BoolVar(&b.tenfold, "tenfold", false, "also compare one Go module with ten")
	rows := flag.String("rows", "", "run only the rows whose \"TREE: ROW\" matches this `regexp`, such as \"^sympy: .*random\"")
	flag.Parse()
	exitOn(b.run(*rows))
}

func appendTo(list *[]string) func(string) error {
	return func(item string) error {
		*list = append(*list, item)
		return nil
	}
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "speed:", err)
		os.Exit(2)
	}
}

func (b *bench) run(rows string) (err error) {
	if b.rows, err = regexp.Compile(rows); err != nil {
		return err
	}
	if b.rounds < 1 || b.names < 1 {
		return errors.New("-rounds and -names must be 1 or more")
	}
	if b.ripple == "" {
		b.ripple = filepath.Join(b.work, "ripple")
		if out, err := exec.Command("go", "build", "-o", b.ripple, "ripple/cmd/ripple").CombinedOutput(); err != nil {
			return fmt.Errorf("cannot build ripple (%s); run this from its clone, or give -ripple", out)
		}
	}
	t, err := b.goTree()
	if err != nil {
		return err
	}
	if err := b.table(t, b.libraryRows, b.goTreeRows); err != nil {
		return err
	}
	if err := b.tables(b.libraries, b.libraryRows); err != nil {
		return err
	}
	if err := b.tables(b.applications, b.applicationRows); err != nil {
		return err
	}
	if b.tenfold {
		return b.growth()
	}
	return nil
}

func (b *bench) tables(repositories []string, rows rowSet) error {
	for _, dir := range repositories {
		t, err := b.copyOf(dir)
		if err != nil {
			return err
		}
		if err := b.table(t, rows); err != nil {
			return err
		}
	}
	return nil
}

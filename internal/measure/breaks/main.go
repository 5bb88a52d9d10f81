// Command breaks measures the checks on a real repository. It works in memory, and writes nothing there.
//
//	breaks -commits 200 DIR                        list every break in the last commits; there should be none
//	breaks -commits 40 -warnings DIR               list the warnings too, and count them and the small changes with a high risk
//	breaks -commits 500 -rules missing-case DIR    list what some rules find
//	breaks -deleting 100 DIR                       the same for the commits that delete the most code
//	breaks -functions 100 [-truth FILE] DIR        break functions that are used, and count what is caught
//
// docs/impact.md gives the method and the figures.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	"ripple/diff"
	"ripple/graph"
)

// bench is a repository under measurement.
type bench struct {
	repo *diff.Repo
	// head is the analysis of the last commit. All others share its parses.
	head *graph.Analysis
	rev  string
}

func main() {
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "breaks:", err)
		os.Exit(2)
	}
}

func run(ctx context.Context) error {
	rev := flag.String("rev", "HEAD", "the commit to start from")
	commits := flag.Int("commits", 0, "replay this many commits, by first parent")
	deleting := flag.Int("deleting", 0, "replay the commits that delete the most lines of code, this many")
	warnings := flag.Bool("warnings", false, "list the warnings of each commit too, which takes longer")
	rules := flag.String("rules", "", "list what these rules find, such as missing-case,lost-guard; this is quicker than -warnings")
	var m mutator
	flag.IntVar(&m.count, "functions", 0, "break this many functions, each in three ways")
	flag.Uint64Var(&m.seed, "seed", 1, "what chooses them")
	flag.StringVar(&m.truth, "truth", "", "a compiler's call sites, as JSON lines; without it, the graph's own stand in")
	flag.StringVar(&m.only, "only", "", "break only the functions of this name")
	extensions := flag.String("ext", "", "break only the functions in files with these extensions, such as .ts,.tsx")
	flag.Parse()
	if flag.NArg() != 1 || *commits+*deleting+m.count == 0 {
		return errors.New("give -commits N, -deleting N or -functions N, and then a repository's folder; see -help")
	}
	repo, err := diff.Open(flag.Arg(0))
	if err != nil {
		return err
	}
	last, err := repo.Load(ctx, diff.Target{Commit: *rev})
	if err != nil {
		return err
	}
	b := bench{repo, graph.Analyse(last, graph.Cache{}), last.HeadCommit}
	chosen, err := b.chooseCommits(ctx, *commits, *deleting)
	if len(chosen) > 0 {
		b.replay(ctx, chosen, *warnings, items(*rules))
	}
	if m.count > 0 && err == nil {
		m.bench, m.snapshot, m.extensions = b, last.Head, items(*extensions)
		err = m.run(ctx)
	}
	return err
}

func items(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
}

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
	ripple, work  string
	rounds, names int
	rows          *regexp.Regexp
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
	flag.IntVar(&b.names, "names", 30, "how many random functions the ninth decile is taken over")
	other := flag.String("other", "", "a `repository` of Python or TypeScript to time as well; it is copied")
	tenfold := flag.Bool("tenfold", false, "also time ten copies of the Go tree, which take 2 GB of disk")
	rows := flag.String("rows", "", "run only the rows that match this `regexp`")
	flag.Parse()
	exitOn(b.run(*rows, *other, *tenfold))
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "speed:", err)
		os.Exit(2)
	}
}

func (b *bench) run(rows, other string, tenfold bool) (err error) {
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
	one, err := b.goTree(1)
	if err == nil {
		err = b.table(one)
	}
	if err == nil && other != "" {
		var t *tree
		if t, err = b.copyOf(other); err == nil {
			err = b.table(t)
		}
	}
	if err == nil && tenfold {
		var ten *tree
		if ten, err = b.goTree(10); err == nil {
			err = b.growth(one, ten)
		}
	}
	return err
}

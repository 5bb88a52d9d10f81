//go:build unix

package main

import (
	"fmt"
	"slices"
)

const (
	// hugeChange is the number of files in the change that must open as fast as a small one.
	hugeChange = 5000
	// largeCommit is the number of lines in the commit whose impact must fit in memory.
	largeCommit = 65_000
)

// row compares a job with its baseline, on one change.
type row struct {
	name     string
	change   []function
	job      job
	baseline baseline
	// long rows run at most longRounds times; warm rows run once more beforehand, to fill the cache.
	long, warm bool
}

// baseline is what ripple is compared with.
type baseline struct {
	name string
	job  job
}

// rowSet lists some rows for a tree.
type rowSet func(t *tree, p plan) ([]row, error)

func (b *bench) git(t *tree) baseline {
	return baseline{"`git status` + `git diff`", func() (cost, error) { return b.timed(t.command("git", "status"), t.command("git", "diff")) }}
}

func (b *bench) tool(t *tree, name, program string, args ...string) baseline {
	return baseline{name, func() (cost, error) { return b.timed(t.command(program, args...)) }}
}

func (b *bench) rg(t *tree, name string) baseline { return b.tool(t, "`rg -w`", "rg", "-w", name, ".") }

func (b *bench) wholeGraph(t *tree, against baseline) row {
	return row{name: "whole graph, empty cache", job: b.cold(b.plain(t, "graph", "--format", "jsonl")), baseline: against, long: true}
}

// coldImpact changes one function and two with rare names, and compares impact with a search for the first.
func (b *bench) coldImpact(t *tree, p plan, f function, name string) row {
	return row{name: "`impact`, empty cache, " + name, change: p.around(f), job: b.cold(b.impact(t)), baseline: b.rg(t, f.name)}
}

// growthRows are those whose cost depends on the size of the tree.
func (b *bench) growthRows(t *tree, p plan) ([]row, error) {
	at := slices.IndexFunc(p.others, func(f function) bool { return f.name == t.language.common })
	if at < 0 {
		return nil, fmt.Errorf("%s has no method %s; name it with -app, or name a larger repository", t.name, t.language.common)
	}
	common, impact := p.around(p.others[at]), b.impact(t)
	return []row{
		{name: "`diff`", change: p.rare, job: b.plain(t, "diff"), baseline: b.git(t)},
		{name: "first frame", change: p.rare, job: b.cold(b.firstFrame(t)), baseline: b.git(t)},
		b.coldImpact(t, p, p.rare[0], "rare names"),
		{name: "`impact`, warm cache, rare names", change: p.rare, job: impact, baseline: b.git(t), warm: true},
		{name: "`impact`, warm cache, `" + t.language.common + "`", change: common, job: impact, baseline: b.git(t), warm: true},
		{name: "`impact`, empty cache, `" + t.language.common + "`", change: common, job: b.cold(impact), baseline: b.parse(t), long: true},
		b.wholeGraph(t, b.parse(t)),
	}, nil
}

func (b *bench) libraryRows(t *tree, p plan) ([]row, error) {
	rows, err := b.growthRows(t, p)
	if err != nil {
		return nil, err
	}
	huge, err := t.inFiles(slices.Concat(p.rare, p.others), hugeChange)
	return append(rows, row{name: fmt.Sprintf("first frame, %d files changed", len(huge)), change: huge, job: b.cold(b.firstFrame(t)), baseline: b.git(t)}), err
}

// goTreeRows are those that name a part of the Go tree, or no tree at all.
func (b *bench) goTreeRows(t *tree, p plan) ([]row, error) {
	at := slices.IndexFunc(p.others, func(f function) bool { return f.name == "FormatMediaType" && f.path == "mime/mediatype.go" })
	if at < 0 {
		return nil, fmt.Errorf("%s lacks mime.FormatMediaType; delete it, and it will be made again", t.dir)
	}
	return []row{
		b.coldImpact(t, p, p.others[at], "`mime.FormatMediaType`"),
		{name: "`--version`", job: b.plain(t, "--version"), baseline: b.tool(t, "`git --version`", "git", "--version")},
	}, nil
}

func (b *bench) applicationRows(t *tree, _ plan) ([]row, error) {
	rows := []row{b.wholeGraph(t, b.parse(t))}
	if b.peer != "" {
		rows[0].baseline = baseline{"the peer", b.runPeer(t)}
	}
	base, err := t.commitWithout(largeCommit)
	if base == "" {
		return rows, err
	}
	return append(rows, row{
		name: fmt.Sprintf("`impact`, empty cache, a commit of %d lines", largeCommit), long: true,
		job: b.cold(b.plain(t, "impact", "--json", base+"..HEAD")), baseline: b.parse(t),
	}), nil
}

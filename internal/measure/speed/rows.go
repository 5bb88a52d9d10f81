//go:build unix

package main

import (
	"fmt"
	"slices"
	"time"
)

// hugeChange is the number of files in the change that must open as fast as a small one.
const hugeChange = 5000

const longRounds = 3

// row compares a job with its baseline, on one change.
type row struct {
	name, against string
	change        []function
	job, baseline job
	// long rows run at most longRounds times; warm rows run once more beforehand, to fill the cache.
	long, warm bool
}

func (b *bench) git(t *tree) job {
	return func() (cost, error) { return b.timed(t.command("git", "status"), t.command("git", "diff")) }
}

func (b *bench) rg(t *tree, name string) job {
	return func() (cost, error) { return b.timed(t.command("rg", "-w", name, ".")) }
}

func (b *bench) rowsOf(t *tree, p plan) []row {
	const git = "`git status` + `git diff`"
	common, impact := p.around(p.common), b.impact(t)
	return []row{
		{name: "`diff`", against: git, change: p.rare, job: b.plain(t, "diff"), baseline: b.git(t)},
		{name: "first frame", against: git, change: p.rare, job: b.cold(b.firstFrame(t)), baseline: b.git(t)},
		{name: "`impact`, empty cache, rare names", against: "`rg -w`", change: p.rare, job: b.cold(impact), baseline: b.rg(t, p.rare[0].name)},
		{name: "`impact`, warm cache, rare names", against: git, change: p.rare, job: impact, baseline: b.git(t), warm: true},
		{name: "`impact`, warm cache, `" + p.common.name + "`", against: git, change: common, job: impact, baseline: b.git(t), warm: true},
		{name: "`impact`, empty cache, `" + p.common.name + "`", against: "bare parse", change: common, job: b.cold(impact), baseline: b.parse(t), long: true},
		{name: "whole graph, empty cache", against: "bare parse", job: b.cold(b.plain(t, "graph", "--format", "jsonl")), baseline: b.parse(t), long: true},
	}
}

func (b *bench) measure(t *tree, r row) ([]cost, error) {
	err := t.change(r.change...)
	if err == nil && r.warm {
		_, err = b.cold(r.job)()
	}
	switch {
	case err != nil:
		return nil, err
	case r.long:
		return medians(min(b.rounds, longRounds), r.job, r.baseline)
	}
	return medians(b.rounds, r.job, r.baseline)
}

func (b *bench) table(t *tree) error {
	p, err := t.plan(b.names)
	if err != nil {
		return err
	}
	all, err := t.functions()
	if err != nil {
		return err
	}
	huge, err := t.inFiles(slices.Clone(all), hugeChange)
	if err != nil {
		return err
	}
	rows := append(b.rowsOf(t, p),
		row{name: fmt.Sprintf("first frame, %d files changed", len(huge)), against: "`git status` + `git diff`", change: huge, job: b.cold(b.firstFrame(t)), baseline: b.git(t)},
		row{name: "`--version`", against: "`git --version`", job: b.plain(t, "--version"), baseline: func() (cost, error) { return b.timed(t.command("git", "--version")) }},
	)
	fmt.Printf("\n| %s | time | CPU | peak | baseline | its time | ratio | CPU ratio |\n| --- | --: | --: | --: | --- | --: | --: | --: |\n", t.name)
	for _, r := range rows {
		if b.rows.MatchString(r.name) {
			costs, err := b.measure(t, r)
			if err != nil {
				return err
			}
			printRow(r.name, r.against, costs)
		}
	}
	return b.deciles(t, p)
}

// deciles times a change to each random function, and prints those at the median, the ninth decile and the top.
func (b *bench) deciles(t *tree, p plan) error {
	const name = "`impact`, empty cache, random names"
	if !b.rows.MatchString(name) {
		return nil
	}
	type result struct {
		name  string
		costs []cost
	}
	var results []result
	for _, f := range p.random {
		costs, err := b.measure(t, row{change: p.around(f), job: b.cold(b.impact(t)), baseline: b.rg(t, f.name)})
		if err != nil {
			return err
		}
		results = append(results, result{f.name, costs})
	}
	for _, share := range []float64{0.5, 0.9, 1} {
		r := ranked(results, share, func(r result) float64 { return ratio(r.costs[0].wall, r.costs[1].wall) })
		printRow(fmt.Sprintf("%s: %.0f%% (`%s`)", name, 100*share, r.name), "`rg -w`", r.costs)
	}
	return nil
}

// growth runs each row on a tree and on a larger one, with the same changes.
func (b *bench) growth(small, large *tree) error {
	var rows [2][]row
	for i, t := range []*tree{small, large} {
		p, err := t.plan(b.names)
		if err != nil {
			return err
		}
		rows[i] = b.rowsOf(t, p)
	}
	fmt.Print("\n| ten times the files | CPU | times as much | peak | times as much |\n| --- | --: | --: | --: | --: |\n")
	for i, r := range rows[0] {
		if !b.rows.MatchString(r.name) {
			continue
		}
		var costs [2]cost
		for j, t := range []*tree{small, large} {
			r := rows[j][i]
			r.baseline = func() (cost, error) { return cost{}, nil }
			pair, err := b.measure(t, r)
			if err != nil {
				return err
			}
			costs[j] = pair[0]
		}
		fmt.Printf("| %s | %s | %.1f | %d MB | %.1f |\n", r.name, short(costs[1].cpu), ratio(costs[1].cpu, costs[0].cpu),
			costs[1].megabytes, ratio(costs[1].megabytes, costs[0].megabytes))
	}
	return nil
}

func printRow(name, against string, costs []cost) {
	ours, theirs := costs[0], costs[1]
	fmt.Printf("| %s | %s | %s | %d MB | %s | %s | %.2f | %.2f |\n", name, short(ours.wall), short(ours.cpu), ours.megabytes,
		against, short(theirs.wall), ratio(ours.wall, theirs.wall), ratio(ours.cpu, theirs.cpu))
}

func ratio[N ~int64](a, b N) float64 { return float64(a) / float64(b) }

func short(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

//go:build unix

package main

import (
	"fmt"
	"slices"
	"sync"
	"time"
)

const longRounds = 3

func (b *bench) wants(tree, row string) bool { return b.rows.MatchString(tree + ": " + row) }

// measure returns the cost of a row's job, and that of its baseline.
func (b *bench) measure(t *tree, r row) ([]cost, error) {
	err := t.change(r.change...)
	if err == nil && r.warm {
		_, err = medians(1, b.cold(r.job), r.baseline.job)
	}
	switch {
	case err != nil:
		return nil, err
	case r.long:
		return medians(min(b.rounds, longRounds), r.job, r.baseline.job)
	}
	return medians(b.rounds, r.job, r.baseline.job)
}

// result is a row that has been measured.
type result struct {
	row
	ours, theirs cost
}

// table prints some rows of a tree, and then those of its random functions.
func (b *bench) table(t *tree, sets ...rowSet) error {
	p, err := t.plan(b.names)
	if err != nil {
		return err
	}
	heading := sync.OnceFunc(func() {
		fmt.Printf("\n| %s | time | CPU | peak | baseline | its time | ratio | CPU ratio |\n| --- | --: | --: | --: | --- | --: | --: | --: |\n", t.name)
	})
	for _, set := range sets {
		rows, err := set(t, p)
		if err != nil {
			return err
		}
		for _, r := range slices.DeleteFunc(rows, func(r row) bool { return !b.wants(t.name, r.name) }) {
			costs, err := b.measure(t, r)
			if err != nil {
				return err
			}
			heading()
			result{r, costs[0], costs[1]}.print()
		}
	}
	results, err := b.randomNames(t, p)
	for _, r := range results {
		heading()
		r.print()
	}
	return err
}

// randomNames times a change to each random function, and returns those at the median, the ninth decile and the top.
// It ranks them by CPU time, which a busy machine disturbs least.
func (b *bench) randomNames(t *tree, p plan) (chosen []result, err error) {
	var all []result
	for _, f := range p.others[:b.names] {
		r := b.coldImpact(t, p, f, "random names")
		if !b.wants(t.name, r.name) {
			return nil, nil
		}
		costs, err := b.measure(t, r)
		if err != nil {
			return nil, err
		}
		all = append(all, result{r, costs[0], costs[1]})
	}
	for _, share := range []float64{0.5, 0.9, 1} {
		r := ranked(all, share, func(r result) float64 { return ratio(r.ours.cpu, r.theirs.cpu) })
		r.name += fmt.Sprintf(": %.0f%% (`%s`)", 100*share, r.change[0].name)
		chosen = append(chosen, r)
	}
	return chosen, nil
}

func (r result) print() {
	fmt.Printf("| %s | %s | %s | %d MB | %s | %s | %.2f | %.2f |\n", r.name, short(r.ours.wall), short(r.ours.cpu), r.ours.megabytes,
		r.baseline.name, short(r.theirs.wall), ratio(r.ours.wall, r.theirs.wall), ratio(r.ours.cpu, r.theirs.cpu))
}

// growth runs each row on one module and on ten, in turns and with the same changes.
func (b *bench) growth() error {
	const title = "ten times the files"
	var trees [2]*tree
	var rows [2][]row
	for i, count := range []int{1, 10} {
		t, err := b.modules(count)
		if err != nil {
			return err
		}
		p, err := t.plan(b.names)
		if err != nil {
			return err
		}
		if rows[i], err = b.growthRows(t, p); err != nil {
			return err
		}
		trees[i] = t
	}
	fmt.Printf("\n| %s | CPU | times as much | peak | times as much |\n| --- | --: | --: | --: | --: |\n", title)
	for i, r := range rows[1] {
		if !b.wants(title, r.name) {
			continue
		}
		if err := trees[0].change(r.change...); err != nil {
			return err
		}
		r.baseline.job = rows[0][i].job
		costs, err := b.measure(trees[1], r)
		if err != nil {
			return err
		}
		large, small := costs[0], costs[1]
		fmt.Printf("| %s | %s | %.1f | %d MB | %.1f |\n", r.name, short(large.cpu), ratio(large.cpu, small.cpu),
			large.megabytes, ratio(large.megabytes, small.megabytes))
	}
	return nil
}

func ratio[N ~int64](a, b N) float64 { return float64(a) / float64(b) }

func short(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

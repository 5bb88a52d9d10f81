// Package report turns a benchmark's rows into CSV, and into Markdown with charts.
//
// Invariant: a figure is a function of the sums of rows that were measured. A row that failed or was skipped
// adds to no figure and is always listed, and a figure with nothing under it is a dash, never 0 or 1.
package report

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Count is the value that every measured row has as 1.
const Count = "n"

// Values holds a row's counts by name, or the sums of several rows'. A missing one is 0.
type Values map[string]float64

// Row is one measurement, or the reason why there is none.
type Row struct {
	// Group gathers the rows that are totalled together. Source is the repository or the model.
	Group  string `json:"group"`
	Source string `json:"source"`
	// Subject is the commit, hunk, query or case, and Variant the way in which it was run.
	Subject string `json:"subject"`
	Variant string `json:"variant"`
	Values  Values `json:"values"`
	// Note says what was missed. Failed says what went wrong, and Skipped why there is nothing to measure.
	Note    string `json:"note"`
	Failed  string `json:"failed"`
	Skipped string `json:"skipped"`
}

// Measured reports whether the row counts.
func (r Row) Measured() bool { return r.Failed == "" && r.Skipped == "" }

// Format is how a figure is written.
type Format int

// The formats.
const (
	Percent Format = iota
	Decimal
	Whole
)

// Measure is one figure of a benchmark.
type Measure struct {
	Name   string
	Format Format
	// Of gives NaN where the sums hold nothing to measure.
	Of func(sums Values) float64
	// Median, in place of Of, names the value whose median over the rows is the figure.
	Median string
	// Key marks the figures that get a chart and a confidence interval.
	Key bool
}

// Ratio returns the function that divides one sum by another.
func Ratio(over, under string) func(Values) float64 {
	return func(sums Values) float64 {
		if sums[under] == 0 {
			return math.NaN()
		}
		return sums[over] / sums[under]
	}
}

// Sum returns the function that gives one sum.
func Sum(name string) func(Values) float64 {
	return func(sums Values) float64 { return sums[name] }
}

// Table is one benchmark's part of the report.
type Table struct {
	// Name is that of its files. Method is Markdown, and Source heads the column of the rows' sources.
	Name, Title, Method, Source string
	Measures                    []Measure
	Rows                        []Row
}

// Line is the rows of one source, or of a whole group, in one variant.
type Line struct {
	Source, Variant string
	Total           bool
	Rows            []Row
	Failures        int
}

// Lines gathers a table's rows: for each variant and group, its sources and then, if there are several, their total.
func (t Table) Lines() (lines []Line) {
	rows := slices.DeleteFunc(slices.Clone(t.Rows), func(r Row) bool { return r.Skipped != "" })
	for _, ofVariant := range groupBy(rows, func(r Row) string { return r.Variant }) {
		for _, ofGroup := range groupBy(ofVariant, func(r Row) string { return r.Group }) {
			sources := groupBy(ofGroup, func(r Row) string { return r.Source })
			for _, ofSource := range sources {
				lines = append(lines, newLine(ofSource[0].Source, false, ofSource))
			}
			if group := ofGroup[0].Group; group != "" && len(sources) > 1 {
				lines = append(lines, newLine("all of "+group, true, ofGroup))
			}
		}
	}
	return lines
}

func newLine(source string, total bool, rows []Row) Line {
	measured := slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return !r.Measured() })
	return Line{source, rows[0].Variant, total, measured, len(rows) - len(measured)}
}

// groupBy splits rows by a key, in the order in which the keys first appear.
func groupBy(rows []Row, key func(Row) string) (groups [][]Row) {
	index := map[string]int{}
	for _, row := range rows {
		i, known := index[key(row)]
		if !known {
			i, index[key(row)], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], row)
	}
	return groups
}

// Figure returns a measure over the line's rows.
func (l Line) Figure(m Measure) float64 {
	if m.Median != "" {
		return l.median(m.Median)
	}
	if len(l.Rows) == 0 {
		return math.NaN()
	}
	return m.Of(l.sum(func(i int) int { return i }))
}

// Figures is a line's figures by the names of their measures, less those with nothing under them.
type Figures struct {
	Source   string `json:"source"`
	Variant  string `json:"variant"`
	Rows     int    `json:"rows"`
	Failures int    `json:"failed"`
	Values   Values `json:"values"`
}

// Figures returns those of each of the table's lines.
func (t Table) Figures() []Figures {
	all := []Figures{}
	for _, l := range t.Lines() {
		figures := Figures{l.Source, l.Variant, len(l.Rows), l.Failures, Values{}}
		for _, m := range t.Measures {
			if figure := l.Figure(m); !math.IsNaN(figure) {
				figures.Values[m.Name] = figure
			}
		}
		all = append(all, figures)
	}
	return all
}

func (l Line) sum(pick func(i int) int) Values {
	sums := Values{Count: float64(len(l.Rows))}
	for i := range l.Rows {
		for name, value := range l.Rows[pick(i)].Values {
			sums[name] += value
		}
	}
	return sums
}

// Interval returns the 95% bootstrap interval of a measure over the line's rows. There is none for a handful of
// rows, nor where all of them agree, since resampling would then claim a certainty that they cannot give.
func (l Line) Interval(m Measure) (low, high float64, ok bool) {
	const leastRows, resamples = 5, 1000
	if len(l.Rows) < leastRows {
		return 0, 0, false
	}
	random := rand.New(rand.NewPCG(1, 1))
	var figures []float64
	for range resamples {
		if figure := m.Of(l.sum(func(int) int { return random.IntN(len(l.Rows)) })); !math.IsNaN(figure) {
			figures = append(figures, figure)
		}
	}
	if len(figures) == 0 {
		return 0, 0, false
	}
	slices.Sort(figures)
	tail := len(figures) / 40
	low, high = figures[tail], figures[len(figures)-1-tail]
	return low, high, low < high
}

func (l Line) median(name string) float64 {
	var values []float64
	for _, r := range l.Rows {
		values = append(values, r.Values[name])
	}
	if slices.Sort(values); len(values) == 0 {
		return math.NaN()
	}
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}

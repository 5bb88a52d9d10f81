package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"ripple/internal/data/text"
)

// Name is that of the report's own file.
const Name = "report.md"

// Files returns the report, its charts and each table's CSV, by file name. preface is Markdown.
func Files(preface string, tables []Table) (map[string][]byte, error) {
	files := map[string][]byte{}
	var page strings.Builder
	page.WriteString(preface)
	for _, t := range tables {
		fmt.Fprintf(&page, "\n## %s\n\n", t.Title)
		if len(t.Rows) == 0 {
			fmt.Fprintf(&page, "Not measured: `ripple eval --benchmark %s` has not been run.\n", t.Name)
			continue
		}
		var err error
		if files[t.Name+".csv"], err = t.CSV(); err != nil {
			return nil, err
		}
		fmt.Fprintf(&page, "%s The rows are in [%s.csv](%[2]s.csv).\n", t.Method, t.Name)
		lines := t.Lines()
		page.WriteString(t.markdown(lines))
		for i, m := range t.Measures {
			if picture := chart(m, lines); picture != nil {
				name := fmt.Sprintf("%s-%d.svg", t.Name, i+1)
				files[name] = picture
				fmt.Fprintf(&page, "\n![%s](%s)\n", m.Name, name)
			}
		}
		page.WriteString(t.listed("Failed, and not scored:", func(r Row) string { return r.Failed }))
		page.WriteString(t.listed("Not measured:", func(r Row) string { return r.Skipped }))
	}
	files[Name] = []byte(page.String())
	return files, nil
}

// Cells returns a heading and the lines' figures, as plain text.
func (t Table) Cells(lines []Line) [][]string {
	hasVariants := slices.ContainsFunc(lines, func(l Line) bool { return l.Variant != "" })
	hasFailures := slices.ContainsFunc(lines, func(l Line) bool { return l.Failures > 0 })
	start := func(source, variant, rows, failures string) []string {
		cells := []string{source}
		if hasVariants {
			cells = append(cells, variant)
		}
		if cells = append(cells, rows); hasFailures {
			cells = append(cells, failures)
		}
		return cells
	}
	table := [][]string{start(t.Source, "variant", "rows", "failed")}
	for _, m := range t.Measures {
		table[0] = append(table[0], m.Name)
	}
	for _, l := range lines {
		cells := start(text.Line(l.Source), l.Variant, fmt.Sprint(len(l.Rows)), fmt.Sprint(l.Failures))
		for _, m := range t.Measures {
			cells = append(cells, m.describe(l))
		}
		table = append(table, cells)
	}
	return table
}

func (t Table) markdown(lines []Line) string {
	if len(lines) == 0 {
		return ""
	}
	var out strings.Builder
	for i, cells := range t.Cells(lines) {
		for j := range cells {
			if cells[j] = escape(cells[j]); i > 0 && lines[i-1].Total && cells[j] != "" {
				cells[j] = "**" + cells[j] + "**"
			}
		}
		if fmt.Fprintf(&out, "\n| %s |", strings.Join(cells, " | ")); i == 0 {
			out.WriteString("\n|" + strings.Repeat(" --- |", len(cells)))
		}
	}
	return out.String() + "\n"
}

// Reasons names the rows that have a reason, in plain text. Those of one source with the same reason share a line.
func (t Table) Reasons(reason func(Row) string) (lines []string) {
	rows := slices.DeleteFunc(slices.Clone(t.Rows), func(r Row) bool { return reason(r) == "" })
	for _, same := range groupBy(rows, func(r Row) string { return r.Source + "\x00" + reason(r) }) {
		which := strings.TrimSpace(same[0].Subject + " " + same[0].Variant)
		if len(same) > 1 {
			which += fmt.Sprintf(" and %d more", len(same)-1)
		}
		lines = append(lines, text.Line(fmt.Sprintf("%s, %s: %s", same[0].Source, cmp.Or(which, "all"), reason(same[0]))))
	}
	return lines
}

func (t Table) listed(heading string, reason func(Row) string) (list string) {
	for _, line := range t.Reasons(reason) {
		list += "- " + escape(line) + "\n"
	}
	if list == "" {
		return ""
	}
	return "\n" + heading + "\n\n" + list
}

func (m Measure) describe(l Line) string {
	figure := m.format(l.Figure(m))
	if !m.Key {
		return figure
	}
	if low, high, ok := l.Interval(m); ok {
		figure += fmt.Sprintf(" (%s to %s)", strings.TrimSuffix(m.format(low), "%"), strings.TrimSuffix(m.format(high), "%"))
	}
	return figure
}

func (m Measure) format(figure float64) string {
	switch {
	case math.IsNaN(figure):
		return "–"
	case m.Format == Percent:
		return fmt.Sprintf("%.1f%%", 100*figure)
	case m.Format == Decimal:
		return fmt.Sprintf("%.2f", figure)
	}
	return fmt.Sprintf("%.0f", figure)
}

// escape keeps untrusted text from being read as Markdown or HTML.
func escape(s string) string {
	var out strings.Builder
	for _, r := range text.Line(s) {
		if strings.ContainsRune("\\`*_[]<>|&#~$", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

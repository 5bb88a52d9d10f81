package report

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ripple/internal/data/text"
)

// CSV returns a table's rows, each with its status. One that was not measured has no numbers.
func (t Table) CSV() ([]byte, error) {
	known := Values{}
	for _, row := range t.Rows {
		maps.Copy(known, row.Values)
	}
	names := slices.Sorted(maps.Keys(known))
	records := [][]string{slices.Concat([]string{"group", t.Source, "subject", "variant", "status"}, names, []string{"note"})}
	for _, row := range t.Rows {
		record := []string{cell(row.Group), cell(row.Source), cell(row.Subject), row.Variant, row.status()}
		for _, name := range names {
			number := ""
			if value, has := row.Values[name]; has && row.Measured() {
				number = strconv.FormatFloat(value, 'f', -1, 32)
			}
			record = append(record, number)
		}
		records = append(records, append(record, cell(cmp.Or(row.Failed, row.Skipped, row.Note))))
	}
	var out bytes.Buffer
	err := csv.NewWriter(&out).WriteAll(records)
	return out.Bytes(), err
}

func (r Row) status() string {
	switch {
	case r.Failed != "":
		return "failed"
	case r.Skipped != "":
		return "skipped"
	}
	return "ok"
}

// cell keeps a spreadsheet from running untrusted text as a formula.
func cell(s string) string {
	if s = text.Line(s); strings.IndexAny(s, "=+-@\t") == 0 {
		return "'" + s
	}
	return s
}

package report_test

import (
	"encoding/xml"
	"strings"
	"testing"

	"ripple/internal/measure/eval/report"
)

var share = report.Measure{Name: "share", Of: report.Ratio("hits", "tries"), Key: true}

func TestOnlyMeasuredRowsCountAndTextStaysText(t *testing.T) {
	files, err := report.Files("", []report.Table{{Name: "t", Title: "T", Source: "repository", Measures: []report.Measure{share}, Rows: []report.Row{
		{Group: "g", Source: "<b>|a", Subject: "=1+1", Values: report.Values{"hits": 1, "tries": 4}},
		{Group: "g", Source: "b", Subject: "x", Values: report.Values{"hits": 1, "tries": 1}},
		{Group: "g", Source: "b", Subject: "y", Values: report.Values{"hits": 9, "tries": 9}, Failed: "it broke"},
		{Group: "g", Source: "c", Subject: "z"},
	}}, {Name: "other", Title: "Other"}})
	if err != nil {
		t.Fatal(err)
	}
	for file, wanted := range map[string][]string{
		report.Name: {`| \<b\>\|a | 1 | 0 | 25.0% |`, "| b | 1 | 1 | 100.0% |", "| c | 1 | 0 | – |", "**40.0%**", "- b, y: it broke", "![share](t-1.svg)", "Not measured: `ripple eval --benchmark other`"},
		"t.csv":     {"g,<b>|a,'=1+1,,ok,1,4,\n", "g,b,y,,failed,,,it broke\n"},
	} {
		for _, want := range wanted {
			if !strings.Contains(string(files[file]), want) {
				t.Errorf("want %q in:\n%s", want, files[file])
			}
		}
	}
	var chart struct {
		Text []string `xml:"text"`
	}
	if err := xml.Unmarshal(files["t-1.svg"], &chart); err != nil || chart.Text[1] != "<b>|a" {
		t.Errorf("chart: %v, %q", err, chart.Text)
	}
}

func TestAnIntervalIsThatOfACoin(t *testing.T) {
	var line report.Line
	for i := range 100 {
		line.Rows = append(line.Rows, report.Row{Values: report.Values{"hits": float64(i % 2), "tries": 1}})
	}
	if low, high, ok := line.Interval(share); !ok || low < 0.38 || low > 0.42 || high < 0.58 || high > 0.62 {
		t.Errorf("got %v to %v, %v; want about 0.40 to 0.60", low, high, ok)
	}
	if _, _, ok := (report.Line{Rows: line.Rows[:4]}).Interval(share); ok {
		t.Error("four rows have an interval")
	}
}

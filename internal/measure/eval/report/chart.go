package report

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"slices"
	"strings"

	"ripple/internal/data/text"
)

// A chart's measurements, in pixels.
const (
	labelWidth = 330
	barWidth   = 360
	chartWidth = labelWidth + barWidth + 80
	rowHeight  = 22
	margin     = 10
)

// mostBars is the number of lines above which a chart shows only the totals, if there are any.
const mostBars = 12

// chart draws a key measure as an SVG of bars, each with its interval. It returns nil when there is nothing to draw.
func chart(m Measure, lines []Line) []byte {
	lines = slices.DeleteFunc(slices.Clone(lines), func(l Line) bool { return math.IsNaN(l.Figure(m)) })
	if !m.Key || len(lines) == 0 {
		return nil
	}
	if len(lines) > mostBars && slices.ContainsFunc(lines, func(l Line) bool { return l.Total }) {
		lines = slices.DeleteFunc(lines, func(l Line) bool { return !l.Total })
	}
	type bar struct{ figure, low, high float64 }
	bars, most := make([]bar, len(lines)), 1.0
	for i, l := range lines {
		bars[i].figure = l.Figure(m)
		bars[i].low, bars[i].high, _ = l.Interval(m)
		most = max(most, bars[i].figure, bars[i].high)
	}
	x := func(figure float64) float64 { return labelWidth + barWidth*figure/most }

	var out bytes.Buffer
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">`+"\n",
		chartWidth, (len(lines)+1)*rowHeight+2*margin)
	fmt.Fprintf(&out, `<rect width="100%%" height="100%%" fill="white"/><text x="%d" y="%d" font-weight="bold">%s</text>`+"\n",
		labelWidth, 2*margin, html.EscapeString(m.Name))
	for i, b := range bars {
		y := (i+1)*rowHeight + margin + rowHeight/2
		fmt.Fprintf(&out, `<text x="%d" y="%d" dy="4" text-anchor="end">%s</text>`, labelWidth-margin, y, html.EscapeString(label(lines[i])))
		fmt.Fprintf(&out, `<path d="M%d %dH%.1f" stroke="steelblue" stroke-width="15"/>`, labelWidth, y, x(b.figure))
		if b.low < b.high {
			fmt.Fprintf(&out, `<path d="M%.1f %dv8m0 -4H%.1fm0 -4v8" fill="none" stroke="black"/>`, x(b.low), y-4, x(b.high))
		}
		fmt.Fprintf(&out, `<text x="%.1f" y="%d" dx="6" dy="4">%s</text>`+"\n", x(max(b.figure, b.high)), y, m.format(b.figure))
	}
	return append(out.Bytes(), "</svg>\n"...)
}

func label(l Line) string {
	const longest = 26 // characters of a source
	source := []rune(text.Line(l.Source))
	if len(source) > longest {
		source = append(source[:longest-1], '…')
	}
	return strings.TrimSuffix(string(source)+", "+l.Variant, ", ")
}

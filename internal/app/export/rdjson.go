package export

import (
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
)

// RDJSON returns findings in reviewdog's format. Messages are safe Markdown, since reviewdog posts them as such.
func (s Style) RDJSON(findings []finding.Finding, diffs Diffs) any {
	diagnostics := make([]object, len(findings))
	for i, f := range findings {
		diagnostics[i] = s.diagnostic(f, diffs.locate(f))
	}
	return object{"source": object{"name": "ripple"}, "diagnostics": diagnostics}
}

func (s Style) diagnostic(f finding.Finding, at location) object {
	d := object{
		"message":  paragraphs(proseLine(f.Title), prose(f.Body), s.evidence(f)),
		"location": rdLocation(at.path, at.line, at.end),
		"severity": byGravity(f, "ERROR", "WARNING", "INFO"),
		"code":     object{"value": ruleID(f)},
	}
	var related []object
	if at.moved {
		d["message"] = s.section(f, false)
		if f.Side != change.Old {
			related = append(related, object{"location": rdLocation(f.File, f.Line, f.EndLine)})
		}
	} else if suggests(f) {
		d["suggestions"] = []object{{"range": rdRange(f.Line, f.EndLine), "text": strings.TrimSuffix(f.Suggestion, "\n")}}
	}
	for _, e := range f.Evidence {
		if e.Side != change.Old {
			related = append(related, object{"message": inline(e.Note), "location": rdLocation(e.File, e.Line, e.Line)})
		}
	}
	if related != nil {
		d["related_locations"] = related
	}
	return d
}

func rdLocation(path string, line, end int) object {
	if line == 0 {
		return object{"path": path}
	}
	return object{"path": path, "range": rdRange(line, end)}
}

// rdRange has no columns, which makes it whole lines with the last included.
func rdRange(line, end int) object {
	return object{"start": object{"line": line}, "end": object{"line": max(line, end)}}
}

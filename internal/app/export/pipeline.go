package export

import (
	"fmt"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/text"
)

// CodeQuality returns findings as the report that GitLab takes from a job's artifacts, with no token.
func CodeQuality(findings []finding.Finding, diffs Diffs) any {
	severities := map[finding.Severity]string{finding.Critical: "critical", finding.Major: "major", finding.Nit: "info"}
	issues := make([]object, len(findings))
	for i, f := range findings {
		at := diffs.locateAnywhere(f)
		severity, ok := severities[f.Severity]
		if !ok {
			severity = "minor"
		}
		issues[i] = object{
			"description": text.Line(strings.Join(strings.Fields(f.Title+"\n"+f.Body), " ")), // GitLab shows no other text
			"check_name":  ruleID(f), "fingerprint": f.ID, "severity": severity,
			"location": object{"path": at.path, "lines": object{"begin": max(at.line, 1), "end": max(at.end, 1)}},
		}
	}
	return issues
}

// GitHub Actions' escapes for a workflow command's message, and for its properties.
var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// Annotations returns findings as the workflow commands that GitHub Actions shows at their lines, with no token.
// Each is one line, so no text can start a command of its own.
func Annotations(findings []finding.Finding, diffs Diffs) string {
	var out strings.Builder
	for _, f := range findings {
		at := diffs.locateAnywhere(f)
		properties := "file=" + commandProperty.Replace(text.Line(at.path))
		if at.line > 0 {
			properties += fmt.Sprintf(",line=%d,endLine=%d", at.line, at.end)
		}
		lines := []string{f.Title, f.Body}
		for _, e := range f.Evidence {
			lines = append(lines, strings.TrimSpace("See "+where(e.File, e.Line, e.Line)+" "+e.Note))
		}
		fmt.Fprintf(&out, "::%s %s,title=%s::%s\n", byGravity(f, "error", "warning", "notice"), properties,
			commandProperty.Replace(text.Line(ruleID(f))), commandData.Replace(text.Block(paragraphs(lines...))))
	}
	return out.String()
}

// locateAnywhere is like [Diffs.locate] for tools that also show findings in files that the change leaves alone.
func (d Diffs) locateAnywhere(f finding.Finding) location {
	if f.Side == change.Old {
		return d.locate(f)
	}
	return location{path: f.File, line: f.Line, end: max(f.Line, f.EndLine)}
}

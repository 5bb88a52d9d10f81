package export

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/text"
)

const (
	sarifSchema = "https://json.schemastore.org/sarif-2.1.0.json"
	// maxSARIFResults is the most that GitHub takes in one run.
	maxSARIFResults = 25_000
)

// object is a JSON object. Formats that others define are written as literals, to be read beside their schemas.
type object = map[string]any

// SARIF returns findings as a SARIF 2.1.0 log that GitHub's code scanning takes.
func SARIF(findings []finding.Finding, diffs Diffs, head change.Snapshot) (any, error) {
	if len(findings) > maxSARIFResults {
		return nil, fmt.Errorf("GitHub takes %d results, and there are %d; narrow the change with `-- PATH`", maxSARIFResults, len(findings))
	}
	var ids []string
	hashes := lineHashes{head, map[string][]string{}}
	rules, results := []object{}, []object{}
	for _, f := range findings {
		id := ruleID(f)
		if !slices.Contains(ids, id) {
			ids, rules = append(ids, id), append(rules, sarifRule(f))
		}
		results = append(results, sarifResult(f, slices.Index(ids, id), diffs.locate(f), hashes))
	}
	return object{
		"$schema": sarifSchema,
		"version": "2.1.0",
		"runs":    []object{{"tool": object{"driver": object{"name": "ripple", "rules": rules}}, "results": results}},
	}, nil
}

func ruleID(f finding.Finding) string {
	if f.Rule != "" {
		return "ripple/" + f.Rule
	}
	return "ripple/" + string(f.Source)
}

func sarifRule(f finding.Finding) object {
	short, full := "Review comment", "A reviewer's own comment on the change."
	switch f.Source {
	case finding.Graph:
		short = "Graph check: " + f.Rule
		full = "The check " + f.Rule + " compares the code graph before and after the change. It uses no model."
	case finding.Model:
		short, full = "Finding of a model", "A language model made this finding while it reviewed the change."
	}
	return object{
		"id":               ruleID(f),
		"shortDescription": object{"text": short},
		"fullDescription":  object{"text": full},
		"help":             object{"text": full + " Run ripple on the change to see the finding beside its callers."},
	}
}

func sarifResult(f finding.Finding, rule int, at location, hashes lineHashes) object {
	message := strings.TrimSpace(sarifText(f.Title) + "\n\n" + sarifText(f.Body))
	related := []object{}
	relate := func(label, file string, line, end int, side change.Side) {
		place := sarifText(where(file, line, end))
		if side == change.Old {
			message += fmt.Sprintf("\n\n%s %s, before the change", label, place)
			return
		}
		location := sarifLocation(file, line, end)
		location["id"], location["message"] = len(related)+1, object{"text": place}
		related = append(related, location)
		message += fmt.Sprintf("\n\n%s [%s](%d)", label, strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(place), len(related))
	}
	if at.moved {
		relate("At", f.File, f.Line, f.EndLine, f.Side)
	}
	for _, e := range f.Evidence {
		relate("Evidence:", e.File, e.Line, e.Line, e.Side)
	}
	fingerprints := object{"rippleFinding/v1": f.ID}
	if hash := hashes.of(at.path, max(at.line, 1)); hash != "" {
		fingerprints["primaryLocationLineHash"] = hash
	}
	result := object{
		"ruleId": ruleID(f), "ruleIndex": rule,
		"level":               byGravity(f, "error", "warning", "note"),
		"message":             object{"text": message},
		"locations":           []object{sarifLocation(at.path, at.line, at.end)},
		"relatedLocations":    related,
		"partialFingerprints": fingerprints,
	}
	if suggests(f) {
		result["fixes"] = []object{{"artifactChanges": []object{{
			"artifactLocation": sarifArtifact(f.File),
			"replacements": []object{{
				"deletedRegion":   object{"startLine": f.Line, "endLine": f.EndLine},
				"insertedContent": object{"text": strings.TrimSuffix(f.Suggestion, "\n")},
			}},
		}}}}
	}
	return result
}

func suggests(f finding.Finding) bool {
	return f.Suggestion != "" && f.Side != change.Old && f.Line > 0
}

// sarifText keeps text from being read as a link or a placeholder.
func sarifText(s string) string {
	return strings.NewReplacer("](", "] (", "{", "{{", "}", "}}").Replace(text.Block(s))
}

// sarifLocation puts a whole file on its first line, since GitHub demands a region.
func sarifLocation(file string, line, end int) object {
	return object{"physicalLocation": object{
		"artifactLocation": sarifArtifact(file),
		"region":           object{"startLine": max(line, 1), "endLine": max(line, end, 1)},
	}}
}

func sarifArtifact(file string) object { return object{"uri": EscapePath(file)} }

// EscapePath percent-encodes a path for a relative address, which may also stand in a Markdown link.
func EscapePath(path string) string {
	parts := strings.Split(path, "/")
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(url.QueryEscape(part), "+", "%20")
	}
	return strings.Join(parts, "/")
}

func byGravity(f finding.Finding, grave, middling, slight string) string {
	switch f.Severity {
	case finding.Critical, finding.Major:
		return grave
	case finding.Nit:
		return slight
	}
	return middling
}

package export

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/testkit/testchange"
)

func thirtyLines() string {
	var text string
	for i := range 30 {
		text += fmt.Sprintf("line %d\n", i+1)
	}
	return text
}

// sample renames a file, makes its line 5 two lines and deletes its line 20. The findings lie on each kind of line.
func sample(t *testing.T) ([]finding.Finding, Diffs) {
	base := thirtyLines()
	head := strings.NewReplacer("line 5\n", "five\nand a half\n", "line 20\n", "").Replace(base)
	c := testchange.New(change.Memory{"old.go": base}, change.Memory{"new (1).go": head}, "old.go", "new (1).go")
	cause := finding.Evidence{File: "old.go", Line: 20, Side: change.Old, Note: "deleted here"}
	findings := []finding.Finding{
		{ID: "range", File: "new (1).go", Line: 4, EndLine: 6, Title: "Kept and added", Body: "Use {0} or [1].", Quote: "line 4\nfive\nand a half", Suggestion: "four"},
		{ID: "context", File: "new (1).go", Line: 8, EndLine: 8, Title: "Unchanged", Severity: finding.Nit},
		{ID: "deleted", File: "old.go", Side: change.Old, Line: 20, EndLine: 20, Title: "Deleted"},
		{ID: "overhang", File: "new (1).go", Line: 9, EndLine: 12, Title: "Leaves its hunk", Suggestion: "nine"},
		{
			ID: "caller", File: "main.go", Line: 7, EndLine: 7, Title: "Calls what is gone", Quote: "twenty()",
			Severity: finding.Critical, Source: finding.Graph, Rule: "deleted", Evidence: []finding.Evidence{cause},
		},
		{ID: "file", File: "new (1).go", Title: "Split this file", Source: finding.User, Severity: finding.Minor},
	}
	for i := range findings {
		f := &findings[i]
		if f.Source == "" {
			f.Source = finding.Model
		}
		if f.Severity == "" {
			f.Severity = finding.Major
		}
	}
	diffs, err := DiffsOf(c, findings)
	if err != nil {
		t.Fatal(err)
	}
	return findings, diffs
}

func TestFormats(t *testing.T) {
	findings, diffs := sample(t)
	style := Style{Link: func(file string, line int, _ change.Side) string {
		return fmt.Sprintf("https://forge.test/%s#L%d", EscapePath(file), line)
	}}
	asJSON := func(value any, err error) string {
		var out bytes.Buffer
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", " ")
		if err != nil || encoder.Encode(value) != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	submission := Submission{Verdict: finding.RequestChanges, Comment: "Nearly there."}
	for name, got := range map[string]string{
		"review.md":        style.Document("topic vs main", submission, findings),
		"sarif.json":       asJSON(SARIF(findings, diffs, change.Memory{})),
		"codequality.json": asJSON(CodeQuality(findings, diffs), nil),
		"annotations.txt":  Annotations(findings, diffs),
		"rd.json":          asJSON(style.RDJSON(findings, diffs), nil),
		"github.json":      asJSON(style.GitHubReview(findings, diffs, "head", submission)),
		"gitlab.json":      asJSON(style.GitLabNotes(findings, diffs, GitLabVersion{"base", "start", "head"}, submission)),
	} {
		path := filepath.Join("testdata", name)
		if os.Getenv("UPDATE_GOLDEN") != "" {
			_ = os.WriteFile(path, []byte(got), 0o644)
		}
		if want, _ := os.ReadFile(path); got != strings.ReplaceAll(string(want), "\r", "") {
			t.Errorf("%s differs; got\n%s", path, got)
		}
	}
}

func TestBodiesFitGitHub(t *testing.T) {
	findings, diffs := sample(t)
	huge := strings.Repeat("é@", 40_000)
	findings[0].Body, findings[0].Suggestion = "```\n"+huge, huge
	for i := range 3 {
		findings = append(findings, finding.Finding{ID: fmt.Sprint("far-", i), File: "far.go", Line: 1, Title: "Far", Body: huge[:30_000]})
	}
	review, err := Style{}.GitHubReview(findings, diffs, "head", Submission{})
	if err != nil || len(review.Body) > 65_536 || len(review.Left) == 0 {
		t.Errorf("the body has %d bytes and leaves out %d: %v", len(review.Body), len(review.Left), err)
	}
	body := review.Comments[0].Body
	if len(body) > 65_536 || strings.Contains(body, "suggestion") || !strings.HasSuffix(body, "```\n\n<!-- ripple: range -->") {
		t.Errorf("the comment has %d bytes and ends %q", len(body), body[len(body)-40:])
	}
}

func TestPatchApplies(t *testing.T) {
	suggest := func(line, end int, code string) finding.Finding {
		quote := strings.Join(strings.Split(thirtyLines(), "\n")[line-1:end], "\n")
		return finding.Finding{ID: fmt.Sprint(line), File: "a b.txt", Line: line, EndLine: end, Quote: quote, Suggestion: code}
	}
	findings := []finding.Finding{suggest(30, 30, "end\n"), suggest(1, 2, "one"), suggest(2, 3, "overlaps"), suggest(9, 9, "9\n9"), suggest(17, 17, "17")}
	want := strings.NewReplacer("line 1\nline 2\n", "one\n", "line 9\n", "9\n9\n", "line 17", "17", "line 30", "end").Replace(thirtyLines())
	for name, form := range map[string]func(string) string{
		"LF":                     func(s string) string { return s },
		"CRLF, no final newline": func(s string) string { return strings.ReplaceAll(strings.TrimSpace(s), "\n", "\r\n") },
	} {
		patch, skipped := Patch(findings, change.Memory{"a b.txt": form(thirtyLines())})
		files, _, err := gitdiff.Parse(strings.NewReader(patch))
		if err != nil || len(files) != 1 || len(skipped) != 1 {
			t.Fatalf("%s: %v, skipped %v\n%s", name, err, skipped, patch)
		}
		var got bytes.Buffer
		if err := gitdiff.Apply(&got, strings.NewReader(form(thirtyLines())), files[0]); err != nil || got.String() != form(want) {
			t.Errorf("%s: %v\n%s", name, err, patch)
		}
	}
}

// The hashes are those that GitHub's upload action gives for this text.
func TestLineHashesAreGitHubs(t *testing.T) {
	want := []string{"271789c17abda88f:1", "54703d4cd895b18:1", "180aee12dab6264:1", "a23a3dc5e078b07b:1"}
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		if got := hashLines(strings.Join([]string{" a", "b", "  \t\tc", " d"}, ending)); !slices.Equal(got, want) {
			t.Errorf("with %q: got %q", ending, got)
		}
	}
	log, _ := SARIF([]finding.Finding{{File: "a", Line: 2}}, nil, change.Memory{"a": "a\nb\nc\nd"})
	if !strings.Contains(fmt.Sprint(log), want[1]) {
		t.Errorf("got %v", log)
	}
}

func TestNoTextStartsAWorkflowCommand(t *testing.T) {
	got := Annotations([]finding.Finding{{File: "a,b\n::error::c", Line: 1, Title: "100%", Body: "x\r\n::stop-commands::y"}}, nil)
	if strings.Count(got, "\n") != 1 || strings.Contains(got, "\r") || !strings.HasPrefix(got, "::warning file=a%2Cb") || !strings.Contains(got, "::100%25%0A") {
		t.Errorf("got %q", got)
	}
}

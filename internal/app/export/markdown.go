// Package export writes findings in the forms that people, forges and other tools read.
//
// Invariant: a finding's text is untrusted and stays text. In Markdown it cannot close a fence,
// mention anyone, embed anything or run a GitLab quick action.
package export

import (
	"fmt"
	"path"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/text"
)

// Dialect is a forge's variety of Markdown.
type Dialect string

// The dialects. The zero value is read as GitHub's.
const (
	GitHub Dialect = "github"
	GitLab Dialect = "gitlab"
)

// gitLabReach is how many lines above its own a GitLab suggestion can replace.
const gitLabReach = 100

// Style says how Markdown is written. The zero value is GitHub's, with no links.
type Style struct {
	Dialect Dialect
	// Link returns the web address of a line, or of a file for line 0, or "". It may be nil.
	Link func(file string, line int, side change.Side) string
}

// Markdown writes findings as one comment. Each stands alone between rules, to be pasted by itself too.
func (s Style) Markdown(findings ...finding.Finding) string {
	sections := make([]string, len(findings))
	for i, f := range findings {
		sections[i] = s.section(f, true) + "\n"
	}
	return strings.Join(sections, "\n---\n\n")
}

// section writes a finding for a reader who does not see its lines. If it is not going to be put on them,
// its suggestion must not be offered, since the forge would apply it to other lines.
func (s Style) section(f finding.Finding, offer bool) string {
	var quote string
	if f.Quote != "" {
		quote = fenced(languageOf(f.File), f.Quote)
	}
	return paragraphs(headline(f), s.place(f.File, f.Line, f.EndLine, f.Side), quote,
		prose(f.Body), s.evidence(f), s.suggestion(f, offer))
}

// onItsLines writes a finding for a reader who sees its lines right above.
func (s Style) onItsLines(f finding.Finding) string {
	return paragraphs(headline(f), prose(f.Body), s.evidence(f), s.suggestion(f, true))
}

func paragraphs(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "\n\n")
}

// headline leaves out the severity that a user's comment has by default.
func headline(f finding.Finding) string {
	if f.Source == finding.User && f.Severity == finding.Minor {
		return proseLine(f.Title)
	}
	return "**" + inline(string(f.Severity)) + ":** " + inline(f.Title)
}

// Where names a finding's place as path:line, path:line-line, or the path alone for a whole file.
func Where(f finding.Finding) string { return where(f.File, f.Line, f.EndLine) }

func where(file string, line, end int) string {
	switch {
	case line == 0:
		return file
	case end > line:
		return fmt.Sprintf("%s:%d-%d", file, line, end)
	}
	return fmt.Sprintf("%s:%d", file, line)
}

func (s Style) place(file string, line, end int, side change.Side) string {
	place := span(where(file, line, end))
	if s.Link != nil {
		if address := s.Link(file, line, side); address != "" {
			place = "[" + place + "](" + address + ")"
		}
	}
	if side == change.Old {
		place += " (before the change)"
	}
	return place
}

func (s Style) evidence(f finding.Finding) string {
	if len(f.Evidence) == 0 {
		return ""
	}
	list := "Evidence:\n"
	for _, e := range f.Evidence {
		list += "\n- " + s.place(e.File, e.Line, e.Line, e.Side)
		if e.Note != "" {
			list += ": " + inline(strings.Join(strings.Fields(e.Note), " "))
		}
	}
	return list
}

// suggestion writes a block that the forge can apply, from a comment on the finding's last line or on all of them.
func (s Style) suggestion(f finding.Finding, offer bool) string {
	code, above := strings.TrimSuffix(f.Suggestion, "\n"), max(f.EndLine-f.Line, 0)
	// A control character shows as a visible mark, which the forge would write into the file.
	offer = offer && text.Block(code) == code
	onNewLines := f.Side != change.Old && f.Line != 0
	tooLong := s.Dialect == GitLab && above > gitLabReach
	switch {
	case f.Suggestion == "":
		return ""
	case !offer || !onNewLines || tooLong:
		return "Suggested:\n\n" + fenced(languageOf(f.File), code)
	case s.Dialect == GitLab:
		return fenced(fmt.Sprintf("suggestion:-%d+0", above), code)
	}
	return fenced("suggestion", code)
}

func languageOf(file string) string { return language(strings.TrimPrefix(path.Ext(file), ".")) }

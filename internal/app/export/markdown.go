// Package export writes findings in the forms that people, forges and other tools read.
//
// Invariant: a finding's text is untrusted and stays text. In Markdown it cannot close a fence,
// embed anything, run a GitLab quick action, or mention anyone whom the user did not.
package export

import (
	"fmt"
	"path"
	"slices"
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
	// Gitea is Forgejo's too. Neither can apply a suggestion.
	Gitea Dialect = "gitea"
)

// gitLabReach is how many lines above its own a GitLab suggestion can replace.
const gitLabReach = 100

const rule = "\n---\n\n"

// Style says how Markdown is written. The zero value is GitHub's, with no links.
type Style struct {
	Dialect Dialect
	// Link returns the web address of a line, or of a file for line 0, or "". It may be nil.
	Link func(file string, line int, side change.Side) string
}

// Document writes a whole review: a heading, the verdict and the summary, then the findings. With none of these it is "".
func (s Style) Document(title string, submission Submission, findings []finding.Finding) string {
	verdict := map[finding.Verdict]string{finding.Approve: "**Approved.** ", finding.RequestChanges: "**Changes requested.** "}[submission.Verdict]
	if len(findings) == 0 && verdict == "" && submission.Key() == "" {
		return ""
	}
	opening := paragraphs("## Review of "+inline(title), verdict+tally(finding.ByCause(findings)), submission.prose())
	if len(findings) == 0 {
		return opening + "\n"
	}
	return opening + "\n" + rule + s.Markdown(findings...)
}

// tally counts findings by severity, as in "3 findings: 1 critical, 2 minor."
func tally(findings []finding.Finding) string {
	if len(findings) == 0 {
		return "No findings."
	}
	count := map[finding.Severity]int{}
	for _, f := range findings {
		count[f.Severity]++
	}
	var parts []string
	for _, severity := range finding.Severities() {
		if count[severity] > 0 {
			parts = append(parts, fmt.Sprint(count[severity], " ", severity))
		}
	}
	return text.Count(len(findings), "finding") + ": " + strings.Join(parts, ", ") + "."
}

// Markdown writes findings, the worst first. Each stands alone between rules, to be pasted by itself too.
func (s Style) Markdown(findings ...finding.Finding) string {
	var sections []string
	for _, f := range finding.ByCause(finding.WorstFirst(findings)) {
		sections = append(sections, s.section(f, true)+"\n")
	}
	return strings.Join(sections, rule)
}

// section writes a finding for a reader who does not see its lines. If it is not going to be put on them,
// its suggestion must not be offered, since the forge would apply it to other lines.
func (s Style) section(f finding.Finding, offer bool) string {
	heading := "### " + inline(string(f.Severity)) + " · "
	if len(f.Others) > 0 {
		return paragraphs(heading+text.Count(len(f.Others)+1, "place")+" with one cause", words(f, ""), s.members(f), s.evidence(f))
	}
	var quote string
	if f.Quote != "" {
		quote = fenced(languageOf(f.File), f.Quote)
	}
	return paragraphs(heading+s.place(f.File, f.Line, f.EndLine, f.Side), quote, words(f, ""), s.evidence(f), s.suggestion(f, offer))
}

// onItsLines writes a finding for a reader who sees its lines right above.
func (s Style) onItsLines(f finding.Finding) string {
	label := "**" + inline(string(f.Severity)) + ":** "
	if f.Source == finding.User && f.Severity == finding.Minor { // a comment has it by default
		label = ""
	}
	return paragraphs(words(f, label), s.evidence(f), s.suggestion(f, true))
}

// words writes a finding's title and body after a label. The user's are one text, whose first line may well start
// a list, a block of code or a sentence that goes on.
func words(f finding.Finding, label string) string {
	title := proseLine(f.Title)
	switch {
	case f.RunOn:
		return withMentions(labelled(label, prose(f.Words())), f.Mentions)
	case label != "":
		title = label + inline(f.Title)
	case f.Source != finding.User && f.Body != "":
		title = "**" + inline(f.Title) + "**"
	}
	return withMentions(paragraphs(title, prose(f.Body)), f.Mentions)
}

// labelled puts a label before Markdown: on its first line, unless that opens a block of code.
func labelled(label, markdown string) string {
	if strings.HasPrefix(markdown, "```") {
		return paragraphs(strings.TrimSpace(label), markdown)
	}
	return label + markdown
}

// members lists the places that one cause breaks.
func (s Style) members(f finding.Finding) string {
	const longest = 160
	var list []string
	for _, member := range f.Members() {
		list = append(list, "- "+s.place(member.File, member.Line, member.EndLine, member.Side)+": "+span(cut(member.Gist(), longest)))
	}
	return strings.Join(list, "\n")
}

func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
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
	case !offer || !onNewLines || tooLong || s.Dialect == Gitea:
		return "Suggested:\n\n" + fenced(languageOf(f.File), code)
	case s.Dialect == GitLab:
		return fenced(fmt.Sprintf("suggestion:-%d+0", above), code)
	}
	return fenced("suggestion", code)
}

func languageOf(file string) string { return language(strings.TrimPrefix(path.Ext(file), ".")) }

package export

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"ripple/internal/data/finding"
)

// maxBody keeps a comment, in bytes, within the 65,536 characters that GitHub takes.
const maxBody = 65_000

// Submission is what the user adds to the findings to make a review. The zero value is a plain comment.
type Submission struct {
	Verdict finding.Verdict
	// Comment is Markdown about the whole change. Scripts pass text of any origin, so it too stays text.
	Comment string
	// Typed is true if the user typed Comment, whose mentions then notify.
	Typed bool
}

// Key identifies a submission's comment, as an id does a finding. It is "" if there is none.
func (s Submission) Key() string {
	if strings.TrimSpace(s.Comment) == "" {
		return ""
	}
	return fmt.Sprintf("note-%.5x", sha256.Sum256([]byte(strings.TrimSpace(s.Comment))))
}

func (s Submission) prose() string {
	written := prose(strings.TrimSpace(s.Comment))
	if s.Typed {
		return withMentions(written, finding.Mentions(s.Comment, ""))
	}
	return written
}

// ReviewKey marks a review that has no words of its own as ripple's.
const ReviewKey = "review"

var markers = pattern(`^<!-- ripple:((?: [a-z0-9-]+)+) -->$`)

// marked ends a body with a hidden list of what it holds, by which a later post knows to leave those out.
func marked(body string, keys ...string) string {
	if len(keys) == 0 {
		return body
	}
	return body + "\n\n<!-- ripple: " + strings.Join(keys, " ") + " -->"
}

// Unmark splits a posted body into its text and the keys of its marker. Only the last line counts,
// so that quoted code cannot pass for a marker.
func Unmark(body string) (text string, keys []string) {
	body = strings.TrimSpace(body)
	last := strings.LastIndexByte(body, '\n') + 1
	if m := markers().FindStringSubmatch(body[last:]); m != nil {
		return strings.TrimSpace(body[:last]), strings.Fields(m[1])
	}
	return body, nil
}

// comment writes the body of a finding's inline comment.
func (s Style) comment(f finding.Finding, at hunkRange) string {
	if at.exact {
		return marked(fit(f, s.onItsLines), f.IDs()...)
	}
	return marked(s.standalone(f), f.IDs()...)
}

// standalone writes a finding for a comment that is not on its lines.
func (s Style) standalone(f finding.Finding) string {
	return fit(f, func(f finding.Finding) string { return s.section(f, false) })
}

// fit shortens a finding until it is written within maxBody. Cutting what was written could leave a fence open.
func fit(f finding.Finding, write func(finding.Finding) string) string {
	body := write(f)
	for limit := maxBody / 2; len(body) > maxBody; limit /= 2 {
		f.Title, f.Body, f.Quote = cut(f.Title, limit), cut(f.Body, limit), cut(f.Quote, limit)
		if len(f.Suggestion) > limit { // part of one would break the code
			f.Suggestion = ""
		}
		f.Evidence = f.Evidence[:min(len(f.Evidence), limit/1000)]
		f.Others = f.Others[:min(len(f.Others), limit/500)]
		body = write(f)
	}
	return body
}

func cut(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit], "") + "…"
}

// overview writes the comment on the whole review: the user's words, then the findings that no line
// of the diff can hold. It returns those that there was no room for.
func (s Style) overview(submission Submission, loose []finding.Finding) (body string, left []finding.Finding, err error) {
	var keys []string
	if key := submission.Key(); key != "" {
		body, keys = submission.prose(), []string{key}
	}
	if len(body) > maxBody {
		return "", nil, fmt.Errorf("the comment on the review has %d bytes; keep it under %d", len(body), maxBody)
	}
	for _, f := range loose {
		longer := s.standalone(f)
		if body != "" {
			longer = body + "\n\n---\n\n" + longer
		}
		if body != "" && len(marked(longer, keys...)) > maxBody {
			left = append(left, f)
			continue
		}
		body, keys = longer, append(keys, f.IDs()...)
	}
	return marked(body, keys...), left, nil
}

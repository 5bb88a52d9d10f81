package export

import (
	"cmp"
	"fmt"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
)

// GiteaReview is the body of POST /repos/OWNER/REPO/pulls/N/reviews on Gitea and Forgejo.
type GiteaReview struct {
	CommitID string         `json:"commit_id"`
	Body     string         `json:"body"`
	Event    string         `json:"event"`
	Comments []GiteaComment `json:"comments"`
	// Left lists the findings that the body had no room for.
	Left []finding.Finding `json:"-"`
}

// GiteaComment is a comment on one line, which has either its old or its new number.
type GiteaComment struct {
	Path    string `json:"path"`
	Body    string `json:"body"`
	OldLine int    `json:"old_position,omitempty"`
	NewLine int    `json:"new_position,omitempty"`
}

// GiteaReview makes one review of findings, on the commit head.
func (s Style) GiteaReview(findings []finding.Finding, diffs Diffs, head string, submission Submission) (GiteaReview, error) {
	s.Dialect = Gitea
	review := GiteaReview{CommitID: head, Event: GiteaEvent(submission.Verdict)}
	var loose []finding.Finding
	for _, f := range diffs.byCause(findings) {
		at, ok := diffs.place(f)
		if !ok {
			loose = append(loose, f)
			continue
		}
		comment := GiteaComment{Path: at.file.Path, Body: s.comment(f, at)}
		if last := at.hunk.Lines[at.last]; last.Op == change.Delete {
			comment.OldLine = last.Old
		} else {
			comment.NewLine = last.New
		}
		if at.exact && f.EndLine > f.Line { // Gitea has no ranges
			lines := map[change.Side]string{change.Old: "Old lines"}[f.Side]
			comment.Body = labelled(fmt.Sprintf("%s %d–%d: ", cmp.Or(lines, "Lines"), f.Line, f.EndLine), comment.Body)
		}
		review.Comments = append(review.Comments, comment)
	}
	var err error
	review.Body, review.Left, err = s.overview(submission, loose)
	if onlyComments := review.Event == "COMMENT" && len(review.Comments) > 0; review.Body == "" && !onlyComments {
		review.Body = marked("Reviewed with ripple.", ReviewKey)
	}
	return review, err
}

// GiteaEvent returns Gitea's name for a verdict. It takes any other word, even GitHub's APPROVE, for PENDING.
func GiteaEvent(verdict finding.Verdict) string {
	events := map[finding.Verdict]string{finding.Approve: "APPROVED", finding.RequestChanges: "REQUEST_CHANGES", finding.Draft: "PENDING"}
	return cmp.Or(events[verdict], "COMMENT")
}

package export

import (
	"crypto/sha1"
	"fmt"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
)

// GitLabVersion names the commits of a merge request's diff.
type GitLabVersion struct {
	BaseSHA  string `json:"base_sha"`
	StartSHA string `json:"start_sha"`
	HeadSHA  string `json:"head_sha"`
}

// GitLabNote is the body of POST /projects/ID/merge_requests/IID/discussions.
type GitLabNote struct {
	Body string `json:"body"`
	// Position is nil for a note on the whole request.
	Position *GitLabPosition `json:"position,omitempty"`
}

// GitLabPosition places a note on a line of a diff. An unchanged line has both numbers.
type GitLabPosition struct {
	GitLabVersion
	PositionType string       `json:"position_type"`
	OldPath      string       `json:"old_path"`
	NewPath      string       `json:"new_path"`
	OldLine      int          `json:"old_line,omitempty"`
	NewLine      int          `json:"new_line,omitempty"`
	LineRange    *GitLabRange `json:"line_range,omitempty"`
}

// GitLabRange is the lines of a note that spans several.
type GitLabRange struct {
	Start GitLabLine `json:"start"`
	End   GitLabLine `json:"end"`
}

// GitLabLine is one end of a range.
type GitLabLine struct {
	LineCode string `json:"line_code"`
	Type     string `json:"type"`
	OldLine  int    `json:"old_line,omitempty"`
	NewLine  int    `json:"new_line,omitempty"`
}

// GitLabNotes makes a note of each finding, and one of the submission's comment.
func (s Style) GitLabNotes(findings []finding.Finding, diffs Diffs, version GitLabVersion, submission Submission) ([]GitLabNote, error) {
	s.Dialect = GitLab
	notes := []GitLabNote{}
	for _, f := range diffs.byCause(findings) {
		if at, ok := diffs.place(f); ok {
			notes = append(notes, GitLabNote{Body: s.comment(f, at), Position: gitLabPosition(at, version)})
		} else {
			notes = append(notes, GitLabNote{Body: marked(s.standalone(f), f.IDs()...)})
		}
	}
	overview, _, err := s.overview(submission, nil)
	if overview != "" {
		notes = append(notes, GitLabNote{Body: overview})
	}
	return notes, err
}

func gitLabPosition(at hunkRange, version GitLabVersion) *GitLabPosition {
	last := at.hunk.Lines[at.last]
	position := &GitLabPosition{
		GitLabVersion: version, PositionType: "text",
		OldPath: at.file.OldPath, NewPath: at.file.Path, OldLine: last.Old, NewLine: last.New,
	}
	if at.first < at.last {
		position.LineRange = &GitLabRange{Start: gitLabLine(at, at.first), End: gitLabLine(at, at.last)}
	}
	return position
}

// gitLabLine names a line as GitLab's diff parser does: on the side that lacks it, it has the number of the next.
func gitLabLine(at hunkRange, index int) GitLabLine {
	onOld, onNew := at.hunk.OldStart, at.hunk.NewStart
	for _, l := range at.hunk.Lines[:index] {
		if l.Op != change.Add {
			onOld++
		}
		if l.Op != change.Delete {
			onNew++
		}
	}
	l := at.hunk.Lines[index]
	line := GitLabLine{
		LineCode: fmt.Sprintf("%x_%d_%d", sha1.Sum([]byte(at.file.Path)), onOld, onNew),
		Type:     "old", OldLine: l.Old, NewLine: l.New,
	}
	if l.Op == change.Add {
		line.Type = "new"
	}
	return line
}

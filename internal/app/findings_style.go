package app

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"ripple/internal/app/export"
	"ripple/internal/app/forge"
	"ripple/internal/app/review"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
)

// Style returns how Markdown is written for the forge that the repository is on.
func (s *Session) Style() export.Style { return s.StyleFor("") }

// StyleFor is like [Session.Style], but for the given type of forge, unless that is "".
func (s *Session) StyleFor(kind forge.Kind) export.Style {
	var project forge.Project
	if s.request != nil {
		project = s.request.project
	} else if remotes := remotesOf(s.Repo); len(remotes) > 0 {
		project = remotes[0].project
	}
	style := export.Style{Dialect: cmp.Or(kind, project.Kind)}
	if project.Kind = cmp.Or(project.Kind, kind); project.Site == "" || project.Kind == "" {
		return style
	}
	style.Link = func(file string, line int, side change.Side) string {
		if commit := s.commitHolding(file, side); commit != "" {
			return project.LineAddress(commit, file, line)
		}
		return ""
	}
	return style
}

// commitHolding returns a commit in which a file is as on one side of the change, or "" if there may be none.
func (s *Session) commitHolding(file string, side change.Side) string {
	c, t := s.Whole().Change, s.Target
	if t.Unstaged || t.Patch != nil || s.whole != nil && side == change.Old { // neither side need be a commit
		return ""
	}
	if side == change.New && !c.Live && !t.Staged {
		return c.HeadCommit
	}
	before, _ := c.Base.Lookup(file)
	if after, _ := c.Head.Lookup(file); side == change.Old || before == after {
		return c.BaseCommit
	}
	return ""
}

// GitLabVersion names the commits of the change as GitLab does. Only GitLab knows the start for sure:
// without its word it is taken to be the base, which holds until the target branch moves.
func (s *Session) GitLabVersion(ctx context.Context) export.GitLabVersion {
	version := export.GitLabVersion{BaseSHA: s.Change.BaseCommit, StartSHA: s.Change.BaseCommit, HeadSHA: s.Change.HeadCommit}
	if s.request != nil {
		if _, known, err := s.request.read(ctx); err == nil && known.HeadCommit == version.HeadSHA {
			version.StartSHA = cmp.Or(known.StartCommit, version.StartSHA)
		}
	}
	return version
}

// SubmissionOf returns the summary and the verdict that the user has saved.
func SubmissionOf(saved *review.Review) export.Submission {
	conclusion, _ := saved.Conclusion()
	return export.Submission{Verdict: conclusion.Verdict, Comment: conclusion.Summary, Typed: true}
}

// Document writes findings as a whole review in Markdown, with the saved summary and verdict.
func (s *Session) Document(style export.Style, saved *review.Review, findings []finding.Finding) string {
	return style.Document(s.subject(), SubmissionOf(saved), findings)
}

// subject names the change for those who read its review: by its request, its branch or its only commit.
func (s *Session) subject() string {
	if s.request != nil {
		return s.Change.Title
	}
	if branch, ok := strings.CutPrefix(s.Change.Key, "branch/"); ok {
		return branch
	}
	if commits, _ := s.Change.Commits(); len(commits) == 1 {
		return fmt.Sprintf("%.7s: %s", commits[0].ID, commits[0].Subject)
	}
	return s.Change.Title
}

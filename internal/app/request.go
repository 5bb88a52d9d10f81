package app

import "ripple/internal/export"

// Style returns how Markdown is written for the session's forge.
func (s *Session) Style() export.Style { return export.Style{} }

// StyleFor is like Style, but for the given forge, unless that is "".
func (s *Session) StyleFor(kind export.Dialect) export.Style { return export.Style{Dialect: kind} }

// GitLabVersion names the commits of the change as GitLab does.
func (s *Session) GitLabVersion() export.GitLabVersion {
	return export.GitLabVersion{BaseSHA: s.Change.BaseCommit, StartSHA: s.Change.BaseCommit, HeadSHA: s.Change.HeadCommit}
}

package query

import "ripple/graph/internal/eval"

// planTemplates plans to look for a member in the templates of its language, which import nothing and so can all use it.
func (s *search) planTemplates(t *target, d eval.Def) {
	if !IsMember(d) {
		return
	}
	if files := s.Templates(d.Language()); len(files) > 0 {
		for _, name := range append(files[0].Language.Spellings(d), d.Name()) {
			s.plan(&lookup{target: t, name: name, files: files})
		}
	}
}

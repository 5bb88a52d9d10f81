package callback

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
)

// computed reads a method whose name its class, or a supertype, builds at run time in order to call it:
//
//	send("sql_for_#{field}_field")
//	getattr(self, f"visit_{kind}")
func computed(m link.Match) string {
	if !m.Def.Language().Rules.Dynamic {
		return ""
	}
	for _, ancestor := range m.Lineage(m.Class()) {
		if ancestor.Kind != eval.KindInstance || ancestor.Def.IsStub() {
			continue
		}
		for _, pattern := range namePatterns(m, ancestor.Def.Unit.Source) {
			if link.Words(pattern).Fits(m.Word) {
				return "may be called as " + pattern + " by " + path.Base(ancestor.Def.Unit.Source.Path)
			}
		}
	}
	return ""
}

type patternsKey struct{ file *eval.File }

// namePattern matches a name with holes, of which enough is spelled to tell it from others.
var namePattern = regexp.MustCompile(`^[\w*]*\w{4}[\w*]*$`)

// namePatterns returns the strings of a file that are names with holes, if a function that builds one also calls by name.
func namePatterns(m link.Match, f *eval.File) []string {
	return eval.Memo(m.World, patternsKey{f}, func() (patterns []string) {
		u := f.Whole()
		if u == nil {
			return nil
		}
		var dispatchers []facts.DeclID
		for _, name := range strings.Fields("send public_send __send__ try getattr call_user_func method_exists") {
			for _, at := range spelling(u, name) {
				dispatchers = append(dispatchers, u.Listed(at.Expr().In))
			}
		}
		for id := range facts.ExprID(len(u.Exprs)) {
			at := eval.Site{Unit: u, ID: id}
			if at.Expr().Op != facts.OpTemplate || !slices.Contains(dispatchers, u.Listed(at.Expr().In)) {
				continue
			}
			text, _ := m.Text(at)
			if pattern := strings.ReplaceAll(text, eval.Hole, "*"); namePattern.MatchString(pattern) {
				patterns = append(patterns, pattern)
			}
		}
		return patterns
	})
}

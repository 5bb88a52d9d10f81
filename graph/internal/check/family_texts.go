package check

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/internal/data/change"
)

// This file finds, for missing-case, the families whose members are strings.

// byValue returns the family of the strings that some members stand for, if each has one: FAST = "fast".
func (p *pass) byValue(fam family) []family {
	values := family{name: fam.name, old: fam.old, kind: texts, home: fam.home}
	for _, m := range fam.members {
		written := m.def.Site(m.def.Unit.Written(m.def.Decl().Value))
		if !written.Expr().IsText() || !isWord.MatchString(written.Name()) {
			return nil
		}
		values.members = append(values.members, member{name: written.Name()})
	}
	return []family{values}
}

var isWord = regexp.MustCompile(`^[A-Za-z][\w.:-]*$`)

// grownTexts returns the family of a type or a constant that is nothing but strings, if the change adds to them.
func (p *pass) grownTexts(s changed.Symbol) []family {
	if isAltered := s.BodyChanged() || s.SignatureChanged(); !isAltered || s.After.IsTest() {
		return nil
	}
	if !p.mayHoldTexts(s.After) {
		return nil
	}
	now := p.textsOf(p.head, s.After)
	if len(now) < 3 {
		return nil
	}
	was := p.textsOf(p.base, s.Before)
	var old, added []member
	for _, text := range now {
		if slices.Contains(was, text) {
			old = append(old, member{name: text})
		} else {
			added = append(added, member{name: text})
		}
	}
	if len(old) < 2 || len(old) < len(was) || len(added) == 0 {
		return nil
	}
	return []family{{name: s.After.Name(), members: append(old, added...), old: len(old), kind: texts, home: s.After}}
}

// mayHoldTexts tells, with no parse, whether a declaration may be a list or a union of strings.
func (p *pass) mayHoldTexts(d eval.Def) bool {
	if d.Kind() != facts.Constant && d.Kind() != facts.Variable && !d.Is(facts.Synonym) {
		return false
	}
	const minQuotes = 6
	lines := p.File(d.Unit.Source.Path, change.New).New().Lines
	text := strings.Join(lines[d.Unit.Line(d.Decl().Start)-1:min(d.Unit.Line(d.Decl().End), len(lines))], "")
	isUnion := d.Site(d.Decl().Type).Expr().Op == facts.OpUnion
	return isUnion || strings.Count(text, `"`)+strings.Count(text, "'") >= minQuotes || len(p.head.Items(d.Site(d.Decl().Value))) > 2
}

// textsOf returns the strings of MODES = ["fast", "slow"], of type Mode = "fast" | "slow" and of Mode = Literal["fast", "slow"].
func (p *pass) textsOf(e *eval.Eval, d eval.Def) (all []string) {
	if tags := p.tagsOf(e, d); len(tags) > 0 {
		return tags
	}
	for _, item := range e.Items(d.Site(d.Decl().Value)) {
		written := d.Site(d.Unit.Written(item.ID))
		if item.Unit != d.Unit || !written.Expr().IsText() || !isWord.MatchString(written.Name()) {
			return nil
		}
		all = append(all, written.Name())
	}
	if len(all) > 0 || d.Site(d.Decl().Value).Expr().IsCall() || d.Site(d.Decl().Value).Expr().Op == facts.OpDecl {
		return all
	}
	for _, token := range p.shapes(d.Unit).Tokens(d.Decl().Pos+uint32(len(d.Name())), d.Decl().End) {
		if token.Quoted && isWord.MatchString(token.Text) {
			all = append(all, token.Text)
		} else if !slices.Contains(strings.Fields("= | , ; [ ] ( ) . : typing Literal TypeAlias"), token.Text) {
			return nil
		}
	}
	return all
}

// tagsOf returns the strings that tell the members of a union apart: type Shape = { kind: "circle" } | Square.
func (p *pass) tagsOf(e *eval.Eval, union eval.Def) (tags []string) {
	if !union.Is(facts.Synonym) || union.Site(union.Decl().Type).Expr().Op != facts.OpUnion {
		return nil
	}
	key := ""
	for _, option := range e.Type(union.Site(union.Decl().Type)).Options() {
		if !isRepositoryType(option) {
			return nil
		}
		tokens, count := p.shapes(option.Def.Unit).Tokens(option.Def.Decl().Start, option.Def.Decl().End), len(tags)
		for i := 2; i < len(tokens) && len(tags) == count; i++ {
			if tokens[i].Quoted && tokens[i-1].Text == ":" && cmp.Or(key, tokens[i-2].Text) == tokens[i-2].Text {
				key, tags = tokens[i-2].Text, append(tags, tokens[i].Text)
			}
		}
		if len(tags) == count {
			return nil
		}
	}
	return tags
}

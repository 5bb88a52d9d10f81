package ruby

import (
	"regexp"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

func checks() eval.Checks {
	return eval.Checks{
		PlainBases:       []string{"Object"},
		Autoloads:        true,
		Manifests:        []string{"Gemfile"},
		CalledImplicitly: func(fn eval.Def) bool { return lower.OneOf(fn.Name(), " to_s inspect each [] []= ") },
	}
}

var conditionals = lower.Conditionals{
	Operators: " binary unary parenthesized_statements ",
	Branches:  " if unless elsif if_modifier unless_modifier conditional ",
	Exits:     " return next break ",
}

var runsAsMain = regexp.MustCompile(`^\(?\s*(__FILE__\s*==\s*\$(0|PROGRAM_NAME)|\$(0|PROGRAM_NAME)\s*==\s*__FILE__)`)

// regions notes the guards and the reflection of a file.
func (x *extractor) regions(root syntax.Node) {
	for n := range root.Descendants() {
		switch n.Kind() {
		case "call":
			switch n.Field("method").Text() {
			case "respond_to?": // of self too, whose methods are bare names
				x.Guard(conditionals, facts.MemberGuard|facts.NameGuard, strings.Trim(n.Field("arguments").First().Text(), `:"'`), n)
			case "define_method":
				x.Region(facts.Reflection, n)
			}
		case "if", "if_modifier":
			if n.Parent() == root && runsAsMain.MatchString(n.Field("condition").Text()) {
				x.Region(facts.MainBlock, n)
			}
		case "unary":
			if n.Has("defined?") {
				x.Guard(conditionals, facts.MemberGuard|facts.NameGuard, testedName(n.Field("operand")), n)
			}
		case "rescue": // it guards the statements before it in its block
			x.RegionAt(guardAgainst(n.Field("exceptions")), "", n.Parent().Start(), n.Start())
		}
	}
}

// testedName returns Cart for the operand of defined?(Shop::Cart).
func testedName(operand syntax.Node) string {
	if operand.Kind() == "parenthesized_statements" {
		operand = operand.First()
	}
	return operand.Field("name").Or(operand.Field("method")).Or(operand).Text()
}

// guardAgainst returns what it guards to rescue a list of exceptions.
func guardAgainst(exceptions syntax.Node) (kinds facts.RegionKind) {
	for n := range exceptions.Children() {
		switch n.Text() {
		case "LoadError":
			kinds |= facts.ImportGuard
		case "NoMethodError":
			kinds |= facts.MemberGuard
		case "NameError":
			kinds |= facts.NameGuard | facts.MemberGuard
		}
	}
	return kinds
}

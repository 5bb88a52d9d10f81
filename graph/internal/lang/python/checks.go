package python

import (
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

func checks() eval.Checks {
	return eval.Checks{
		CatchAll:   []string{"__getattr__", "__getattribute__"},
		PlainBases: []string{"ABC", "Generic", "Protocol", "object", "Any", "Enum"},
		PlainDecorators: strings.Fields(`staticmethod classmethod abstractmethod override overload final deprecated no_type_check
			cache lru_cache contextmanager asynccontextmanager property cached_property setter`),
		Inspectors:       []string{"wraps", "update_wrapper", "cast", "iscoroutinefunction"},
		Manifests:        []string{"requirements*", "pyproject.toml", "setup.cfg", "setup.py"},
		IndexFile:        "__init__",
		CalledImplicitly: func(fn eval.Def) bool { return isDunder(fn.Name()) },
		LazyFutures:      true,
		Futures:          "Awaitable Coroutine Future Task",
		Settlers:         "add_done_callback close send",
		IsUniversal:      isDunder,
	}
}

func isDunder(name string) bool { return strings.HasSuffix(name, "__") }

var conditionals = lower.Conditionals{
	Operators: " boolean_operator not_operator parenthesized_expression ",
	Branches:  " if_statement elif_clause while_statement conditional_expression ",
	Exits:     " return_statement raise_statement continue_statement break_statement ",
}

// regions notes the guards, the reflection and the main block of a file.
func (x *extractor) regions(root syntax.Node) {
	for n := range root.Descendants() {
		switch n.Kind() {
		case "except_clause", "except_group_clause":
			for caught := range n.Children() { // except KeyError, AttributeError:
				x.Region(guardAgainst(caught), n.Parent().Field("body"))
			}
		case "call":
			x.callRegion(n)
		case "if_statement":
			// Only at the top level: a method may compare some name with "__main__" too.
			if test := n.Field("condition"); n.Parent() == root && test.Kind() == "comparison_operator" && strings.Contains(test.Text(), "__main__") {
				x.Region(facts.MainBlock, n)
			}
		case "comment":
			if strings.Contains(n.Text(), "type: ignore") {
				x.LineRegion(facts.LintSuppressed, n.Start(), 0)
			}
		}
	}
}

func (x *extractor) callRegion(call syntax.Node) {
	function, first := call.Field("function"), call.Field("arguments").First()
	switch lastName(function) {
	case "hasattr":
		x.Guard(conditionals, facts.MemberGuard, first.Next().Child("string_content").Text(), call)
	case "setattr":
		x.Region(facts.Reflection, call)
	case "update": // self.__dict__.update(state)
		if lastName(function.Field("object")) == "__dict__" {
			x.Region(facts.Reflection, call)
		}
	case "raises", "assertRaises", "assertRaisesRegex", "assertRaisesMessage", "suppress":
		guarded := call // assertRaises(TypeError, lambda: f())
		for n := call.Parent(); lower.OneOf(n.Kind(), " as_pattern with_item with_clause with_statement "); n = n.Parent() {
			guarded = n // with pytest.raises(TypeError) as error: f()
		}
		kinds := guardAgainst(first)
		if call.Field("arguments").Count() > 1 {
			kinds |= guardAgainst(first.Next()) // suppress(KeyError, AttributeError)
		}
		x.Region(kinds|expectsBadCall(first), guarded)
	}
}

// guardAgainst returns what it guards to catch an exception, or a tuple of them. Catching Exception guards nothing:
// that reports a failure, and does not expect one.
func guardAgainst(exceptions syntax.Node) (kinds facts.RegionKind) {
	if exceptions.Kind() == "block" {
		return 0
	}
	for n := range exceptions.Descendants() {
		switch n.Text() {
		case "ImportError", "ModuleNotFoundError":
			kinds |= facts.ImportGuard
		case "AttributeError":
			kinds |= facts.MemberGuard
		case "NameError":
			kinds |= facts.NameGuard
		}
	}
	return kinds
}

// expectsBadCall knows a test that calls a function wrongly on purpose. An except TypeError is mostly about values.
func expectsBadCall(exception syntax.Node) facts.RegionKind {
	if exception.Text() == "TypeError" {
		return facts.CallGuard
	}
	return 0
}

package changed

import (
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/manifest"
	"ripple/graph/internal/query"
	"ripple/internal/data/impact"
)

// IsPublished reports whether a definition is part of a library's API.
func IsPublished(d eval.Def) bool {
	return d.Ok() && query.Symbol(d).Public && manifest.Publishes(d.World(), d.Unit.Source.Path)
}

// Compatible reports whether every use that fitted before still fits. Where the declarations do not show that, it is false.
func (s Symbol) Compatible() bool {
	switch {
	case !s.Before.Ok():
		return true
	case !s.After.Ok(), s.How == impact.Renamed, s.LostVisibility(), s.Relocated() && !samePackage(s.Before, s.After):
		return false
	case !s.SignatureChanged():
		return true
	case s.Before.Kind() != s.After.Kind(), (s.Before.Decl().Flags^s.After.Decl().Flags)&(facts.Getter|facts.Static) != 0: // @property
		return false
	case s.After.Kind() == facts.Function:
		return takesOldArguments(s.Before, s.After) && sameAroundParams(s.Before, s.After)
	case s.After.Kind() == facts.Type: // class Cart, and then class Cart implements Sized
		was, now := bare(signatureOf(s.Before)), bare(signatureOf(s.After))
		return was == now || strings.HasPrefix(now, was) && gainsSupertype(s.Before, s.After)
	}
	return bare(signatureOf(s.Before)) == bare(signatureOf(s.After))
}

// samePackage reports whether other code reaches two files by one name, as it does those of a Go package.
func samePackage(a, b eval.Def) bool {
	return a.Unit.Package != 0 && a.Unit.String(a.Unit.Package) == b.Unit.String(b.Unit.Package) && a.Unit.Source.Dir() == b.Unit.Source.Dir()
}

func gainsSupertype(was, now eval.Def) bool {
	return len(now.Unit.ExprList(now.Decl().Supers)) > len(was.Unit.ExprList(was.Decl().Supers))
}

func takesOldArguments(was, now eval.Def) bool {
	before, after := was.Params(), now.Params()
	for _, old := range before {
		// def fee(n, **rest) may become def fee(n, log=None, **rest).
		for old.Is(facts.Keywords|facts.KeywordOnly) && len(after) > 0 && after[0].Name() != old.Name() && mayBeLeftOut(after[0]) {
			after = after[1:]
		}
		if len(after) == 0 || !paramFits(old, after[0]) {
			return false
		}
		after = after[1:]
	}
	return !slices.ContainsFunc(after, func(p eval.Def) bool { return !mayBeLeftOut(p) })
}

func mayBeLeftOut(p eval.Def) bool { return p.Is(facts.Optional | facts.Variadic | facts.Keywords) }

// byPosition lists the languages whose calls cannot name a parameter.
var byPosition = []string{"Go", "Java", "Rust", "C/C++", "TypeScript"}

// gainsHint reports whether a first annotation may have been added that nothing enforces. PHP enforces its own.
func gainsHint(was, now eval.Def) bool {
	return was.Decl().Type == 0 && now.Language().Name == "Python"
}

func paramFits(was, now eval.Def) bool {
	const passing = facts.Variadic | facts.Keywords | facts.KeywordOnly | facts.PositionalOnly
	switch {
	case was.Name() != now.Name() && !slices.Contains(byPosition, now.Language().Name):
		return false
	case was.Is(facts.Optional) && !now.Is(facts.Optional), (was.Decl().Flags^now.Decl().Flags)&passing != 0:
		return false
	case gainsHint(was, now):
		return true
	}
	withoutDefault := func(p eval.Def) string {
		declared, _, _ := strings.Cut(strings.ReplaceAll(bare(withoutName(p)), "=>", "->"), "=")
		return strings.Replace(declared, "?:", ":", 1)
	}
	return withoutDefault(was) == withoutDefault(now)
}

// sameAroundParams compares what a function's head says besides its parameters: its result, async, static and the like.
func sameAroundParams(was, now eval.Def) bool {
	before, after := aroundParams(was), aroundParams(now)
	return before == after || gainsHint(was, now) && strings.HasPrefix(after, strings.TrimSuffix(before, ":"))
}

func aroundParams(fn eval.Def) string {
	head := bare(signatureOf(fn))
	open := strings.Index(head, fn.Name())
	if open < 0 || !strings.Contains(head[open:], "(") {
		return head
	}
	open += strings.Index(head[open:], "(")
	for i, depth := open, 0; i < len(head); i++ {
		switch head[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return head[:open] + head[i+1:]
			}
		}
	}
	return head
}

var (
	literal = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	// ornament matches what no use depends on: comments, annotations, attributes, and a visibility, which is judged apart.
	ornament = regexp.MustCompile(`(?m)/\*(?s:.*?)\*/|//.*$|@[\w.]+(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))?|^\s*#?\[[A-Za-z].*\]\s*$|` +
		`\b(?:public|private|protected|internal|export|pub|override)\b`)
)

// bare returns a declaration's text without ornaments and layout.
func bare(text string) string {
	// The string of @Doc("(old)") must not end its annotation, but that of `mode: "r"` is a type.
	text = literal.ReplaceAllStringFunc(text, strings.NewReplacer("(", "<", ")", ">", "/", "|", "@", "*").Replace)
	return strings.Join(strings.Fields(ornament.ReplaceAllString(text, "")), "")
}

func signatureOf(d eval.Def) string { return excerpt(d, d.Decl().Start, d.Decl().Body) }

func withoutName(d eval.Def) string {
	decl := d.Decl()
	return excerpt(d, decl.Start, decl.Pos) + excerpt(d, decl.Pos+uint32(len(d.Name())), decl.End)
}

type contentKey struct{ file *eval.File }

func excerpt(d eval.Def, start, end uint32) string {
	content := eval.Memo(d.World(), contentKey{d.Unit.Source}, func() []byte {
		content, _ := d.Unit.Source.Read(nil) // the world notes a failure
		return content
	})
	end = min(end, uint32(len(content)))
	return string(content[min(start, end):end])
}

package typescript

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/rewrite"
	"ripple/graph/internal/syntax"
)

var newerSyntax = []rewrite.Rule{
	rewrite.Replace("export type *", `export (type) \*`, ""),
	rewrite.Replace("import defer", `import (defer) \*`, ""),
	rewrite.Replace("", `[<,]\s*(?:/\*\*.*\*/\s*|//.*\s*)?(in out|in|out) [A-Z]\w*\s*(?:[,>=]|extends )`, ""),
	rewrite.Replace("using ", `\b((?:await )?using) [\w$]+(?:\s*[=:]| of )`, "const"),
	rewrite.Replace("type", `\b(?:from|import)\s*['"][^'"\n]*['"] *((?:with|assert)\s*\{[^{}]*\})`, ""),
}

// importType matches import("./cart") with what tells a type from a call: typeof before it, or a member after it.
var importType = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(typeof\s+)?(import\(\s*['"][^'"\n]+['"]\s*(?:,\s*\{[^()]*\}\s*)?\))(\.\w+)?`)
})

// rewriteImportTypes makes one name of each import("./cart") in a type, which [extractor.importedType] reads.
func rewriteImportTypes(draft []byte) {
	for _, match := range importType().FindAllSubmatch(draft, -1) {
		member := string(match[3])
		isPromise := member == ".then" || member == ".catch" || member == ".finally"
		if match[1] != nil || member != "" && !isPromise {
			copy(match[2], bytes.Repeat([]byte{'_'}, len(match[2])))
		}
	}
}

// importedType lowers a name that [rewriteImportTypes] made, and returns 0 for any other.
func (x *extractor) importedType(name syntax.Node) facts.ExprID {
	text := name.Text()
	if !strings.HasPrefix(text, "import(") {
		return 0
	}
	quote := strings.IndexAny(text, `'"`)
	spec, _, _ := strings.Cut(text[quote+1:], text[quote:quote+1])
	x.isModule = true
	return x.Module(spec, name.Start()+uint32(quote))
}

// rewriteNewer replaces the syntax that is newer than the grammars.
func rewriteNewer(t *syntax.Tree, src []byte) {
	rewrite.Apply(newerSyntax, src)
	rewriteImportTypes(src)
	var previous syntax.Node
	for n := range t.Root().Descendants() {
		if !n.IsLeaf() || n.IsComment() || n.Start() == n.End() {
			continue
		}
		switch text := n.Text(); {
		case text == "<" && previous.Ok() && startsSignature(src, previous, n):
			src[n.Start()-1] = ';'
		case text[0] == '&' && n.Parent().Kind() == "ERROR" && n.Parent().Parent().Kind() == "jsx_element":
			src[n.Start()] = '_'
		}
		previous = n
	}
}

// startsSignature reports whether a "<" opens a generic call signature after one that no semicolon ends.
func startsSignature(src []byte, previous, n syntax.Node) bool {
	if n.Start() == 0 || src[n.Start()-1] > ' ' || src[n.Start()-1] == '\n' || !bytes.ContainsRune(src[previous.End():n.Start()], '\n') {
		return false
	}
	last := previous.Text()[len(previous.Text())-1]
	ends := last == '>' && previous.Text() != "=>" || last == ']' || last == '}' || last|0x20 >= 'a' && last|0x20 <= 'z'
	for outer := n; ends && outer.Ok(); outer = outer.Parent() {
		if kind := outer.Kind(); kind == "jsx_element" || kind == "jsx_self_closing_element" {
			return false
		}
	}
	return ends
}

package rust

import (
	"ripple/graph/internal/rewrite"
	"ripple/graph/internal/syntax"
)

var newerSyntax = []rewrite.Rule{
	rewrite.Replace("&raw ", `&(raw (?:const|mut)) `, ""),
	rewrite.Replace("unsafe extern", `\b(unsafe) extern\b`, ""),
	rewrite.Replace("safe ", `\b(safe) (?:fn|static)\b`, ""),
	rewrite.Replace("unsafe static", `\b(unsafe) static\b`, ""),
	rewrite.Replace("async ", `\b(async) (?:move )?(?:\||Fn)`, ""),
	rewrite.Replace("[unsafe(", `\[(unsafe)\(`, "UNSAFE"),             // #[unsafe(no_mangle)]
	rewrite.Replace("use<", `(\+\s*use<[^<>]*>)`, ""),                 // impl Sized + use<'a, T>
	rewrite.Replace("use<", `\b(use<[^<>]*>\s*\+)`, ""),               // impl use<> + Sized
	rewrite.Replace("..", `[{,|]\s*(\.\.=?)-?[\w:]+\s*(?:=>|\|)`, ""), // the pattern ..0
}

// rewriteNewer replaces what Rust has gained since the grammar.
func rewriteNewer(_ *syntax.Tree, draft []byte) { rewrite.Apply(newerSyntax, draft) }

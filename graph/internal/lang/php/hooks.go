package php

import (
	"bytes"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/rewrite"
	"ripple/graph/internal/syntax"
)

// opensHooks reports whether a token is the brace in public int $total { get => … }.
func opensHooks(brace rewrite.Token) bool {
	if !brace.Is("{") {
		return false
	}
	name := hookName(brace.Next())
	rest := name.Next()
	if name.Is("set") && rest.Is("(") { // { set($key); } is a block with a call
		return rest.Skip().Starts("{", "=>")
	}
	return name.Is("get", "set") && rest.Starts(";", "{", "=>")
}

// hookName skips the attributes and the modifiers that a hook starts with.
func hookName(t rewrite.Token) rewrite.Token {
	for t.Is("#", "[", "final", "&") {
		t = t.Skip()
	}
	return t
}

// hooksAfter returns the offset of the hooks that follow a property's name and default, if it has any.
func (x *extractor) hooksAfter(n syntax.Node) (offset uint32, found bool) {
	s := scanner(x.src)
	s.At = int(n.End())
	found = s.Next() == "{"
	return uint32(s.At - 1), found
}

// hooks lowers the hooks of a property, which the grammar did not see, each as a closure.
func (x *extractor) hooks(offset uint32, typ facts.ExprID) {
	src := x.src[offset:]
	src = src[:rewrite.BracketEnd(scanner(src))]
	rewriteExpressions(x.excerpts.Draft()[offset:][:len(src)])
	outer := x.flow
	defer func() { x.flow = outer }()
	for brace := range rewrite.Tokens(scanner(bytes.Clone(src))) {
		for name := hookName(brace.Next()); name.IsWord(); {
			last := lastOfHook(name)
			if last.Ok() && last != name.Next() { // "get;" has no code
				x.flow = x.NewFlow()
				x.flow.Set("value", offset, x.Of(facts.OpCast, typ))
				x.hook(closureHead(name), offset+uint32(name.End()), offset+uint32(last.End()))
			}
			name = hookName(last.Next())
		}
		return
	}
}

// lastOfHook returns the brace or the semicolon that ends a hook.
func lastOfHook(name rewrite.Token) rewrite.Token {
	t := hookBody(name)
	if t.Is("{") {
		return t.Partner()
	}
	for t.Ok() && !t.Is(";") {
		t = t.Skip()
	}
	return t
}

func hookBody(name rewrite.Token) rewrite.Token {
	if name.Next().Is("(") {
		return name.Next().Skip()
	}
	return name.Next()
}

// closureHead returns what makes a closure of all that follows a hook's name.
func closureHead(name rewrite.Token) string {
	head := "<?php fn"
	if hookBody(name).Is("{") {
		head = "<?php function"
	}
	if !name.Next().Is("(") {
		head += "()"
	}
	return head
}

func (x *extractor) hook(head string, start, end uint32) {
	root, clean := x.excerpts.Parse(head, start, end, ";")
	if !clean {
		x.Header().Errors++
	}
	x.expr(root.Child("expression_statement").First())
}

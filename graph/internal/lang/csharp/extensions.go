package csharp

import (
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

// isExtensionBlock knows the class that [rewriteExtensionBlock] made: its keyword lies over the start of "extension".
func isExtensionBlock(n syntax.Node) bool { return n.Child("class").Text() == "exten" }

// extensionBlock lowers the members of extension(Cart cart) {…} as extensions in the class around it.
func (x *extractor) extensionBlock(n syntax.Node) {
	x.block = n
	x.members(n.Field("body").First())
	x.block = syntax.Node{}
}

// extend gives a member of an extension block, which is being built, the type parameters and the receiver of the block.
func (x *extractor) extend(d *lower.Decl) {
	if !x.block.Ok() || x.Decl(d.Parent).Kind != facts.Type {
		return
	}
	x.typeParams(x.block)
	receiver := x.block.Child("parameter_list").First()
	typ := receiver.Field("type").Or(x.block.Child("base_list").First())
	self := x.Declare(facts.Param, receiver.Field("name"), receiver.Or(typ))
	self.Space, self.Flags, self.Type = facts.Values, facts.SelfParam, x.typ(typ)
	if d.Is(facts.Static) { // Cart.Empty() extends the type itself
		self.Type = x.Of(facts.OpClass, self.Type)
	}
	d.Flags |= facts.Static
}

// extendsTypeItself reports whether a declaration is a static member of an extension block.
func extendsTypeItself(d eval.Def) bool {
	self, ok := d.Extends()
	return ok && self.Site(self.Decl().Type).Expr().Op == facts.OpClass
}

// orBlockMember looks for what only an extension block can add: a property, or a member of the type itself.
func orBlockMember(e *eval.Eval, at eval.Site, receiver *eval.Value, name string, found eval.Binding) eval.Binding {
	if found.Status == eval.Found || !receiver.Known() {
		return found
	}
	isType := e.Static(receiver).Kind == eval.KindType
	suits := func(d eval.Def) bool {
		if extendsTypeItself(d) {
			return isType || receiver.Kind == eval.KindExternal
		}
		return !isType && d.Is(facts.Getter)
	}
	if b := extension(e, at, receiver, name, suits); b.Status == eval.Found {
		return b
	}
	return found
}

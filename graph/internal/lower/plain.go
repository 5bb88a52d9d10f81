package lower

import (
	"hash/crc32"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/syntax"
)

// Plain is like [Extract], for text that no grammar reads, such as a template. It can declare only locals.
func Plain(src []byte, walk func(b *Builder)) *facts.File {
	b := newBuilder(&syntax.Tree{Source: src})
	walk(b)
	return b.finish(func() { b.decls[0].BodyHash = crc32.ChecksumIEEE(src) })
}

// LocalAt declares a variable in the current scope, for a name that has no node.
func (b *Builder) LocalAt(name string, pos uint32, value facts.ExprID) *Decl {
	d := b.Anonymous(facts.Local, b.in)
	d.Name, d.Value = b.Str(name), value
	d.Pos, d.Start, d.Body, d.End = pos, pos, pos, pos+uint32(len(name))
	b.Bind(d, b.scope)
	return d
}

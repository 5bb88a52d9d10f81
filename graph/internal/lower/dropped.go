package lower

import (
	"ripple/graph/internal/facts"
	"ripple/graph/internal/syntax"
)

func isWordByte(c byte) bool {
	return c >= 128 || c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// markLowered records the offsets at which a fact names something.
func (b *Builder) markLowered() {
	b.lowered = make([]uint64, len(b.tree.Source)/64+1)
	mark := func(pos uint32) {
		if int(pos/64) < len(b.lowered) {
			b.lowered[pos/64] |= 1 << (pos % 64)
		}
	}
	for i := range b.file.Exprs {
		mark(b.file.Exprs[i].Pos)
	}
	for _, d := range b.decls {
		mark(d.Pos)
	}
}

// noteIfDropped lists a word of the code as dropped, unless a fact stands for it.
func (b *Builder) noteIfDropped(start, end uint32) {
	if word := b.tree.Source[start:end]; isWordByte(word[0]) && b.lowered[start/64]&(1<<(start%64)) == 0 {
		b.file.Dropped = append(b.file.Dropped, facts.Word{Name: b.Str(string(word)), Pos: start})
	}
}

// noteIfDroppedCall lists a name before a parenthesis that the extractor passed over, as in a macro that it could not parse.
func (b *Builder) noteIfDroppedCall(n syntax.Node) {
	src := b.tree.Source
	isDestructor := n.Start() > 0 && src[n.Start()-1] == '~' // ~Cart() is declared at its tilde
	if int(n.End()) < len(src) && src[n.End()] == '(' && n.Named() && !isDestructor {
		b.noteIfDropped(n.Start(), n.End())
	}
}

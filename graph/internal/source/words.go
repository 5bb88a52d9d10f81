package source

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math/bits"
	"sync"
)

// Word is a name, prepared for searching.
type Word struct {
	Name string
	// text is the name's first run of word characters: "priv" for "#priv", and "" for "+".
	text string
	// foldedHash is the hash of the text in lower case.
	hash, foldedHash uint64
}

// NewWord prepares a name for searching.
func NewWord(name string) Word {
	start := 0
	for start < len(name) && !isWord(name[start]) {
		start++
	}
	end, h, lower := start, uint64(0), uint64(0)
	for ; end < len(name) && isWord(name[end]); end++ {
		h, lower = step(h, name[end]), step(lower, toLower(name[end]))
	}
	return Word{Name: name, text: name[start:end], hash: h, foldedHash: lower}
}

func toLower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

func lowered(src []byte) []byte {
	lower := make([]byte, len(src))
	for i, c := range src {
		lower[i] = toLower(c)
	}
	return lower
}

// Searchable returns src as it is searched for words: in lower case, if the dialect ignores case.
func (d *Dialect) Searchable(src []byte) []byte {
	if d.FoldsCase {
		return lowered(src)
	}
	return src
}

func (d *Dialect) searchableWords(words []Word) []Word {
	if !d.FoldsCase {
		return words
	}
	lower := make([]Word, len(words))
	for i, w := range words {
		lower[i] = NewWord(string(lowered([]byte(w.Name))))
	}
	return lower
}

// The bytes of words, as bit sets over 0-63 and 64-127. Every byte above those counts too.
const (
	digits  = 0x03ff000000000000
	letters = 0x07fffffe87fffffe // with the underscore
)

func isWord(c byte) bool { return c >= 128 || digits>>uint64(c)&1 != 0 || letters>>uint64(c-64)&1 != 0 }

// index returns where the word next stands on its own in src, at or after from, or -1.
func (w Word) index(src []byte, from int) int {
	if w.text == "" {
		return -1
	}
	for {
		at := bytes.Index(src[from:], []byte(w.text))
		if at < 0 {
			return -1
		}
		at += from
		from = at + len(w.text)
		if (at == 0 || !isWord(src[at-1])) && (from == len(src) || !isWord(src[from])) {
			return at
		}
	}
}

// Offsets yields each place where the word stands on its own in src.
func (w Word) Offsets(src []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := w.index(src, 0); at >= 0 && yield(at); {
			at = w.index(src, at+len(w.text))
		}
	}
}

// Text returns the part of the name that is searched for.
func (w Word) Text() string { return w.text }

// In reports whether src holds the word.
func (w Word) In(src []byte) bool { return w.text == "" || w.index(src, 0) >= 0 }

// filter is a Bloom filter of the words in a file. All bits of one word lie in one 64-bit cell,
// so that adding and testing touch memory once. The number of cells is a power of two.
type filter []byte

func cellAndBits(hash uint64, cells int) (int, uint64) {
	hash *= spread
	return int(hash>>20) & (cells - 1), 1<<(hash>>58) | 1<<(hash>>52&63) | 1<<(hash>>46&63) | 1<<(hash>>40&63)
}

func (f filter) mayHold(w *Word, foldsCase bool) bool {
	hash := w.hash
	if foldsCase {
		hash = w.foldedHash
	}
	cell, mask := cellAndBits(hash, len(f)/8)
	return w.text == "" || binary.LittleEndian.Uint64(f[cell*8:])&mask == mask
}

var scratch = sync.Pool{New: func() any { return new([]uint64) }}

func newFilter(src []byte) filter {
	buffer := scratch.Get().(*[]uint64)
	defer scratch.Put(buffer)
	size := 1 << bits.Len(uint(len(src)/32))
	*buffer = append((*buffer)[:0], make([]uint64, size)...)
	cells := *buffer
	hashWords(src, func(hashes []uint64) {
		for _, hash := range hashes {
			cell, mask := cellAndBits(hash, size)
			cells[cell] |= mask
		}
	})
	return shrink(cells)
}

// shrink folds the cells in half for as long as few bits are set.
func shrink(cells []uint64) filter {
	const maxBitsPerCell = 18
	set := 0
	for _, cell := range cells {
		set += bits.OnesCount64(cell)
	}
	for len(cells) > 1 && set <= maxBitsPerCell*len(cells)/2 {
		half := len(cells) / 2
		for i, cell := range cells[half:] {
			cells[i] |= cell
		}
		cells = cells[:half]
	}
	f := make(filter, 0, len(cells)*8)
	for _, cell := range cells {
		f = binary.LittleEndian.AppendUint64(f, cell)
	}
	return f
}

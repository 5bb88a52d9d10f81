package source

import "sync"

const spread = 0x9e3779b97f4a7c15

func step(h uint64, c byte) uint64 { return h*33 + uint64(c) }

var wordMasks = sync.OnceValue(func() *[256]uint64 {
	var masks [256]uint64
	for c := range masks {
		if isWord(byte(c)) {
			masks[c] = ^uint64(0)
		}
	}
	return &masks
})

const batchSize = 1024

var batches = sync.Pool{New: func() any { return new([batchSize]uint64) }}

// hashWords hands the hashes of the words of src to use, some at a time. It has no branch that depends on the text:
// a mispredicted branch at every word's end would cost more than all the rest.
func hashWords(src []byte, use func(hashes []uint64)) {
	hashes := batches.Get().(*[batchSize]uint64)
	defer batches.Put(hashes)
	var h uint64
	var inWord bool
	for len(src) > 0 {
		chunk := src[:min(len(src), batchSize-1)]
		src = src[len(chunk):]
		var n uint64
		if n, h, inWord = hashChunk(chunk, hashes, h, inWord); len(src) == 0 && inWord {
			hashes[n] = h
			n++
		}
		use(hashes[:n])
	}
}

// hashChunk stores the hashes of the words that end in a chunk. It takes and returns the state of the one that goes on.
func hashChunk(chunk []byte, hashes *[batchSize]uint64, h uint64, inWord bool) (n, unfinished uint64, endsInWord bool) {
	masks := wordMasks()
	var last uint64
	if inWord {
		last = 1
	}
	for _, c := range chunk {
		mask := masks[c]
		hashes[n%batchSize] = h
		n += last &^ mask & 1
		h, last = step(h, c)&mask, mask
	}
	return n, h, last != 0
}

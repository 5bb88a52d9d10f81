package source

import (
	"encoding/binary"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"ripple/graph/internal/cache"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/syntax"
	"ripple/internal/data/change"
)

// Reader gives a blob's content, reusing buf if it can. It reports whether the content could be read.
type Reader interface {
	Read(buf []byte) ([]byte, bool)
}

// loaded is content that has been read already.
type loaded []byte

func (l loaded) Read(buf []byte) ([]byte, bool) { return append(buf[:0], l...), true }

// Blob is one content in one dialect. It is safe for concurrent use.
// Its methods take the Reader of any file that has this content.
type Blob struct {
	disk    *cache.Cache
	id      change.BlobID
	dialect *Dialect

	words, names atomic.Pointer[[]byte]

	mu    sync.Mutex
	whole *facts.File
	fault error
	parts map[uint64]*facts.File // by the hash of the words whose bodies they keep
}

// The records that the cache holds for a blob.
const (
	wordsRecord uint64 = iota + 1
	namesRecord
	wholeRecord
	partRecord
)

func (b *Blob) key(record uint64) cache.Key {
	var id [16]byte
	copy(id[:], b.id)
	return cache.Key{binary.LittleEndian.Uint64(id[:]), binary.LittleEndian.Uint64(id[8:]) ^ hashText(b.dialect.Name) ^ record*spread}
}

func hashText(text string) uint64 {
	const offset, prime = 14695981039346656037, 1099511628211 // FNV-1a
	h := uint64(offset)
	for i := range len(text) {
		h = (h ^ uint64(text[i])) * prime
	}
	return h
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// withContent lends the blob's content to use, unless it cannot be read.
func withContent(r Reader, use func(src []byte)) {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	if src, ok := r.Read(*buffer); ok {
		use(src)
		*buffer = src
	}
}

// summary returns a small record that is computed from the content, or nil if that cannot be read.
func (b *Blob) summary(r Reader, slot *atomic.Pointer[[]byte], record uint64, compute func([]byte) []byte) []byte {
	if known := slot.Load(); known != nil {
		return *known
	}
	data := b.disk.Get(b.key(record))
	if data == nil {
		withContent(r, func(src []byte) {
			if data = compute(src); data != nil {
				b.disk.Put(b.key(record), data)
			}
		})
	}
	if data != nil {
		slot.Store(&data)
	}
	return data
}

// filter returns the filter of the blob's words, or nil if it cannot be read.
func (b *Blob) filter(r Reader) filter {
	return b.summary(r, &b.words, wordsRecord, func(src []byte) []byte { return newFilter(b.dialect.Searchable(src)) })
}

// MayHold returns those of the words that the blob may hold. About one in a hundred is wrongly among them.
func (b *Blob) MayHold(r Reader, words []Word) (held []Word) {
	f := b.filter(r)
	for i := 0; f != nil && i < len(words); i++ {
		if f.mayHold(&words[i], b.dialect.FoldsCase) {
			held = append(held, words[i])
		}
	}
	return held
}

// MayHoldAny reports whether [Blob.MayHold] would return any word.
func (b *Blob) MayHoldAny(r Reader, words []Word) bool {
	f := b.filter(r)
	for i := 0; f != nil && i < len(words); i++ {
		if f.mayHold(&words[i], b.dialect.FoldsCase) {
			return true
		}
	}
	return false
}

// HoldsAny reports whether some content of the dialect holds one of the words.
func (d *Dialect) HoldsAny(src []byte, words []Word) bool {
	return holdsAny(d.Searchable(src), d.searchableWords(words))
}

func holdsAny(src []byte, words []Word) bool {
	return slices.ContainsFunc(words, func(w Word) bool { return w.In(src) })
}

// MayDeclare reports whether the blob may declare a name outside its bodies.
func (b *Blob) MayDeclare(r Reader, name string) bool {
	if b.dialect.Skim == nil || b.dialect.KeysOnly && !strings.ContainsAny(name, " .") {
		return len(b.MayHold(r, []Word{NewWord(name)})) > 0
	}
	hashes := b.summary(r, &b.names, namesRecord, func(src []byte) []byte {
		if outline, ok := b.dialect.skim(src); ok {
			return sortedHashes(outline.Names)
		}
		return nil
	})
	if hashes == nil { // it could not be skimmed
		return true
	}
	want := uint32(hashText(name))
	at := func(i int) uint32 { return binary.LittleEndian.Uint32(hashes[4*i:]) }
	i := sort.Search(len(hashes)/4, func(i int) bool { return at(i) >= want })
	return i < len(hashes)/4 && at(i) == want
}

func sortedHashes(names []string) []byte {
	hashes := make([]uint32, len(names))
	for i, name := range names {
		hashes[i] = uint32(hashText(name))
	}
	slices.Sort(hashes)
	data := make([]byte, 0, 4*len(hashes))
	for _, hash := range slices.Compact(hashes) {
		data = binary.LittleEndian.AppendUint32(data, hash)
	}
	return data
}

// Whole returns all facts of the blob, or nil if it is no source that can be read.
func (b *Blob) Whole(r Reader) *facts.File {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.knownWhole() == nil {
		withContent(r, func(src []byte) {
			b.whole = b.extractWhole(src)
			b.filter(loaded(src)) // it is nearly always asked for, and would take another read
		})
	}
	return b.whole
}

func (b *Blob) knownWhole() *facts.File {
	if b.whole == nil {
		b.whole = b.saved(wholeRecord)
	}
	return b.whole
}

// Holding returns facts that cover every use of the words, and all that the blob declares for other code.
// It may return nil if the blob holds none of the words. With no words, it asks for the declarations alone.
func (b *Blob) Holding(r Reader, words []Word) *facts.File {
	b.mu.Lock()
	defer b.mu.Unlock()
	record := partRecord
	for _, w := range words {
		record += hashText(w.Name)
	}
	if b.whole != nil {
		return b.whole
	}
	part := b.parts[record]
	for _, other := range b.parts {
		if len(words) == 0 {
			return other
		}
	}
	if part == nil {
		part = b.saved(record)
	}
	if part == nil && b.knownWhole() == nil {
		withContent(r, func(src []byte) { part = b.extractHolding(src, words, record) })
	}
	if part == nil {
		return b.whole
	}
	if b.parts == nil {
		b.parts = map[uint64]*facts.File{}
	}
	b.parts[record] = part
	return part
}

// extractHolding parses what the words need. It sets b.whole instead when leaving bodies out would save little.
func (b *Blob) extractHolding(src []byte, words []Word, record uint64) *facts.File {
	searched, words := b.dialect.Searchable(src), b.dialect.searchableWords(words)
	if len(words) > 0 && !holdsAny(searched, words) {
		return nil
	}
	var skip []syntax.Span
	// A third search of one file shows that more will follow.
	if b.dialect.Skim != nil && len(b.parts) < 2 && len(src) <= change.MaxSize {
		outline, _ := b.dialect.skim(src) // one that fails leaves out nothing
		skip = b.dialect.lacking(searched, outline.Bodies, words)
	}
	skipped := 0
	for _, span := range skip {
		skipped += int(span.End - span.Start)
	}
	if skipped > len(src)/8 {
		// Where the grammar fails, the skim may have misread the file too.
		if part, _ := b.dialect.extract(src, skip); part != nil && part.Errors == 0 {
			b.disk.Put(b.key(record), part.Encode())
			return part
		}
	}
	b.whole = b.extractWhole(src)
	return nil
}

// lacking returns the bodies that hold none of the words.
func (d *Dialect) lacking(src []byte, bodies []syntax.Span, words []Word) []syntax.Span {
	for _, w := range words {
		if w.text == "" {
			return nil
		}
		at := w.index(src, 0)
		bodies = slices.DeleteFunc(bodies, func(body syntax.Span) bool {
			if at >= 0 && at < int(body.Start) {
				at = w.index(src, int(body.Start))
			}
			isHeld := at >= 0 && at < int(body.End)
			return isHeld && (d.Uses == nil || d.Uses(src[body.Start:body.End], w))
		})
	}
	return bodies
}

func (b *Blob) saved(record uint64) *facts.File {
	if data := b.disk.Get(b.key(record)); data != nil {
		return facts.Decode(data)
	}
	return nil
}

func (b *Blob) extractWhole(src []byte) *facts.File {
	f, err := b.dialect.extract(src, nil)
	b.fault = err
	if f != nil && b.disk != nil {
		b.disk.Put(b.key(wholeRecord), f.Encode())
	}
	return f
}

// Fault returns the failure of the extractor on this blob, if there was one.
func (b *Blob) Fault() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.fault
}

package source

import "slices"

// manyWords is the number of words from which reading a file is cheaper than asking its filter about each.
// A change that deletes 2,000 files asks every other file about 20,000 names.
const manyWords = 512

// WordSet is some words that many blobs are asked about.
type WordSet struct {
	words []Word
	// byHash and byFoldedHash hold indexes into words, if those are many.
	byHash, byFoldedHash map[uint64][]int
}

// NewWordSet prepares some words.
func NewWordSet(words []Word) *WordSet {
	s := &WordSet{words: words}
	if len(words) >= manyWords {
		s.byHash, s.byFoldedHash = map[uint64][]int{}, map[uint64][]int{}
		for i, w := range words {
			s.byHash[w.hash], s.byFoldedHash[w.foldedHash] = append(s.byHash[w.hash], i), append(s.byFoldedHash[w.foldedHash], i)
		}
	}
	return s
}

// MayHoldOf is like [Blob.MayHold], at a cost that does not grow with the number of words.
func (b *Blob) MayHoldOf(r Reader, s *WordSet) (held []Word) {
	if s.byHash == nil {
		return b.MayHold(r, s.words)
	}
	byHash := s.byHash
	if b.dialect.FoldsCase {
		byHash = s.byFoldedHash
	}
	withContent(r, func(src []byte) {
		found := slices.Clone(byHash[0]) // every file holds a name such as "+", which has no letters to hash
		seen := map[uint64]bool{0: true}
		hashWords(b.dialect.Searchable(src), func(hashes []uint64) {
			for _, hash := range hashes {
				if indexes := byHash[hash]; indexes != nil && !seen[hash] {
					seen[hash], found = true, append(found, indexes...)
				}
			}
		})
		slices.Sort(found)
		for _, i := range found {
			held = append(held, s.words[i])
		}
	})
	return held
}

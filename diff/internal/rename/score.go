package rename

import (
	"bytes"
	"cmp"
	"context"
	"hash/crc32"
	"path"
	"slices"
	"sort"

	"ripple/internal/data/parallel"
	"ripple/internal/data/text"
)

// maxSize is the size above which a file counts as renamed only if it is unchanged.
const maxSize = 64 << 20

// match is a possible rename, with the share of content in common in percent.
type match struct {
	old, added *file
	score      float64
}

// chunk counts the bytes of a file that lie in lines, or 64-byte pieces of lines, with one hash.
type chunk struct{ hash, bytes uint32 }

// chunksOf returns the chunks of data, sorted by hash.
func chunksOf(data []byte) []chunk {
	if bytes.Contains(data, []byte("\r\n")) && !text.IsBinary(data) {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	var keys []uint64
	for line := range bytes.Lines(data) {
		for piece := range slices.Chunk(line, 64) {
			keys = append(keys, uint64(crc32.ChecksumIEEE(piece))<<32|uint64(len(piece)))
		}
	}
	slices.Sort(keys)
	chunks := make([]chunk, 0, len(keys))
	for _, key := range keys {
		if last := len(chunks) - 1; last >= 0 && chunks[last].hash == uint32(key>>32) {
			chunks[last].bytes += uint32(key)
		} else {
			chunks = append(chunks, chunk{uint32(key >> 32), uint32(key)})
		}
	}
	return chunks
}

// Similarity returns the share of content that two files have in common, in percent.
func Similarity(before, after []byte) int {
	return int(percent(shared(chunksOf(before), chunksOf(after)), int64(max(len(before), len(after)))))
}

func shared(a, b []chunk) (total uint32) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0].hash < b[0].hash:
			a = a[1:]
		case a[0].hash > b[0].hash:
			b = b[1:]
		default:
			total += min(a[0].bytes, b[0].bytes)
			a, b = a[1:], b[1:]
		}
	}
	return total
}

func percent(common uint32, size int64) float64 { return 100 * float64(common) / float64(max(size, 1)) }

func (f *file) measure(blobs Blobs) (err error) {
	f.size, err = blobs.Size(f.Entry)
	return err
}

func (f *file) read(blobs Blobs) ([]chunk, error) {
	if f.size > maxSize {
		return nil, nil
	}
	data, err := blobs.Read(f.Entry, nil)
	return chunksOf(data), err
}

// scoreSameNames scores each deleted and added file that are alone in having their name.
func scoreSameNames(ctx context.Context, blobs Blobs, deleted, added []*file) ([]match, error) {
	byName := func(files []*file) map[string][]*file {
		names := map[string][]*file{}
		for _, f := range files {
			names[path.Base(f.Path)] = append(names[path.Base(f.Path)], f)
		}
		return names
	}
	olds, news := byName(deleted), byName(added)
	var matches []match
	for _, f := range added {
		if name := path.Base(f.Path); len(olds[name]) == 1 && len(news[name]) == 1 {
			matches = append(matches, match{old: olds[name][0], added: f})
		}
	}
	return matches, parallel.Each(ctx, len(matches), func(i int) (err error) {
		m := &matches[i]
		var chunks [2][]chunk
		for side, f := range []*file{m.old, m.added} {
			if err = f.measure(blobs); err != nil {
				return err
			}
			if chunks[side], err = f.read(blobs); err != nil {
				return err
			}
		}
		m.score = percent(shared(chunks[0], chunks[1]), max(m.old.size, m.added.size))
		return nil
	})
}

// scoreAll returns each added file's best matches. An index from chunk to file spares it the pairs that share nothing.
func scoreAll(ctx context.Context, blobs Blobs, deleted, added []*file) ([]match, error) {
	if len(deleted) == 0 || len(added) == 0 {
		return nil, nil
	}
	all := slices.Concat(deleted, added)
	if err := parallel.Each(ctx, len(all), func(i int) error { return all[i].measure(blobs) }); err != nil {
		return nil, err
	}
	deleted = nearInSize(deleted, added)
	added = nearInSize(added, deleted)
	err := parallel.Each(ctx, len(deleted), func(i int) (err error) {
		deleted[i].chunks, err = deleted[i].read(blobs)
		return err
	})
	if err != nil {
		return nil, err
	}
	type holder struct{ file, bytes uint32 }
	holders := map[uint32][]holder{}
	for i, old := range deleted {
		for _, c := range old.chunks {
			holders[c.hash] = append(holders[c.hash], holder{uint32(i), c.bytes})
		}
	}
	best := make([][]match, len(added))
	err = parallel.Each(ctx, len(added), func(i int) error {
		chunks, err := added[i].read(blobs)
		common := make([]uint32, len(deleted))
		for _, c := range chunks {
			for _, h := range holders[c.hash] {
				common[h.file] += min(h.bytes, c.bytes)
			}
		}
		best[i] = bestMatches(added[i], deleted, common)
		return err
	})
	return slices.Concat(best...), err
}

func bestMatches(added *file, deleted []*file, common []uint32) (matches []match) {
	const most = 8
	for i, old := range deleted {
		if score := percent(common[i], max(old.size, added.size)); score >= similar {
			matches = append(matches, match{old, added, score})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	return slices.Clone(matches[:min(len(matches), most)])
}

// nearInSize keeps the files that are within a factor of two of some other, as similar files must be.
func nearInSize(files, others []*file) []*file {
	others = slices.SortedFunc(slices.Values(others), func(a, b *file) int { return cmp.Compare(a.size, b.size) })
	return slices.DeleteFunc(slices.Clone(files), func(f *file) bool {
		i := sort.Search(len(others), func(i int) bool { return 2*others[i].size >= f.size })
		return i == len(others) || others[i].size > 2*f.size
	})
}

package export

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"ripple/internal/data/change"
)

// lineHashes gives the fingerprints by which GitHub follows a result from commit to commit.
// Its upload action computes them too, and warns of one that differs.
type lineHashes struct {
	head   change.Snapshot
	byPath map[string][]string
}

// of returns the fingerprint of a line, or "" if the head has no such line.
func (h lineHashes) of(path string, line int) string {
	hashes, known := h.byPath[path]
	if entry, ok := h.head.Lookup(path); ok && !known {
		if content, err := h.head.Read(entry, nil); err == nil {
			hashes = hashLines(string(content))
		}
		h.byPath[path] = hashes
	}
	if line > len(hashes) {
		return ""
	}
	return hashes[line-1]
}

// hashLines hashes, for each line, the 100 UTF-16 units from its start, less spaces and tabs. A count tells equal hashes apart.
func hashLines(content string) (hashes []string) {
	const window, base, endOfFile = 100, 37, 0xffff
	content = strings.NewReplacer("\r\n", "\n", "\r", "\n", " ", "", "\t", "").Replace(content)
	units := append(utf16.Encode([]rune(content)), endOfFile)
	padded, seen := slices.Concat(units, make([]uint16, window)), map[uint64]int{}
	for start := range units {
		if start > 0 && units[start-1] != '\n' {
			continue
		}
		var hash uint64
		for _, unit := range padded[start : start+window] {
			hash = hash*base + uint64(unit)
		}
		seen[hash]++
		hashes = append(hashes, fmt.Sprintf("%x:%d", hash, seen[hash]))
	}
	return hashes
}

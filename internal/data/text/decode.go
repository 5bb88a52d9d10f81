package text

import (
	"bytes"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// SniffSize is how much of a file's start tells whether it is binary.
const SniffSize = 8000

// Decode returns the text of a file, in a new slice: a byte order mark is dropped, and UTF-16 that has one becomes UTF-8.
// No encoding is guessed. Bytes that are not UTF-8 stay as they are, so every line keeps its number,
// and [Line] shows them as U+FFFD.
func Decode(data []byte) []byte { return AppendDecoded(make([]byte, 0, len(data)), data) }

// AppendDecoded is [Decode] into a buffer, which must not overlap data.
func AppendDecoded(buffer, data []byte) []byte {
	decoded, _, _ := transform.Append(decoding(), slices.Grow(buffer, len(data)), data) // damaged UTF-16 gives U+FFFD, not an error
	return decoded
}

// MayHaveMark reports whether data may start with a byte order mark. If it does not, [Decode] only copies it.
func MayHaveMark(data []byte) bool { return len(data) > 0 && data[0] >= 0xef }

// NewDecoder is [Decode] for input too large to hold, such as a coverage profile.
func NewDecoder(r io.Reader) io.Reader { return transform.NewReader(r, decoding()) }

func decoding() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// IsBinary is git's test: a NUL near the start. Call [Decode] first to count UTF-16 as text.
func IsBinary(data []byte) bool { return bytes.IndexByte(data[:min(len(data), SniffSize)], 0) >= 0 }

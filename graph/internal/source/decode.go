package source

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
)

// Decode returns src as UTF-8 if a byte order mark says that it is UTF-16, and else as it is.
func Decode(src []byte) []byte {
	if !bytes.HasPrefix(src, []byte{0xff, 0xfe}) && !bytes.HasPrefix(src, []byte{0xfe, 0xff}) {
		return src
	}
	decoded, err := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(src)
	if err != nil {
		return src
	}
	return decoded
}

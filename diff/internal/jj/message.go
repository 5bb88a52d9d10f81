package jj

import (
	"encoding/binary"
	"os"
)

// message is an encoded protocol buffer. Only its strings and nested messages are read, which takes less code
// than the import of a library would add to the build.
type message string

func readMessage(path string) (message, error) {
	data, err := os.ReadFile(path)
	return message(data), err
}

// all lists the values of a field. It stops at damage.
func (m message) all(field uint64) (values []message) {
	const varint, delimited = 0, 2 // the only wire types that jj uses
	for m != "" {
		tag, rest := m.number()
		length, rest := rest.number()
		switch {
		case tag == 0:
			return values
		case tag&7 == varint:
			length = 0
		case tag&7 != delimited, length > uint64(len(rest)):
			return values
		case tag>>3 == field:
			values = append(values, rest[:length])
		}
		m = rest[length:]
	}
	return values
}

// get returns a field's value, or "".
func (m message) get(field uint64) message { return append(m.all(field), "")[0] }

func (m message) number() (value uint64, rest message) {
	value, n := binary.Uvarint([]byte(m[:min(len(m), binary.MaxVarintLen64)]))
	if n <= 0 {
		return 0, ""
	}
	return value, m[n:]
}

package facts

import (
	"encoding/binary"
	"unsafe"
)

// Encode returns the file's tables as they lie in memory. Only the same build of ripple can decode them.
func (f *File) Encode() []byte {
	tables := [...][]byte{
		cast[byte]([]Header{f.Header}), cast[byte](f.Decls), cast[byte](f.Exprs), cast[byte](f.Literals),
		cast[byte](f.ByName), cast[byte](f.Regions), cast[byte](f.Dropped),
		cast[byte](f.Lines), cast[byte](f.Lists), cast[byte](f.Ends), unsafe.Slice(unsafe.StringData(f.Text), len(f.Text)),
	}
	size := 0
	for _, table := range tables {
		size += 4 + len(table)
	}
	data := make([]byte, 0, size)
	for _, table := range tables {
		data = append(binary.NativeEndian.AppendUint32(data, uint32(len(table))), table...)
	}
	return data
}

// Decode returns the file that [File.Encode] wrote, sharing data's memory.
// The caller must have verified data, and it must start at a multiple of four bytes.
func Decode(data []byte) *File {
	next := func() []byte {
		size := 4 + binary.NativeEndian.Uint32(data)
		table := data[4:size]
		data = data[size:]
		return table
	}
	f := &File{
		Header: cast[Header](next())[0], Decls: cast[Decl](next()), Exprs: cast[Expr](next()), Literals: cast[Literal](next()),
		ByName:  cast[DeclID](next()),
		Regions: cast[Region](next()), Dropped: cast[Word](next()),
		Lines: cast[uint32](next()), Lists: cast[int32](next()), Ends: cast[uint32](next()),
	}
	text := next()
	f.Text = unsafe.String(unsafe.SliceData(text), len(text))
	return f
}

// cast views a slice as a slice of another type. Neither type may hold pointers.
func cast[To, From any](items []From) []To {
	if len(items) == 0 {
		return nil
	}
	var to To
	size := uintptr(len(items)) * unsafe.Sizeof(items[0])
	return unsafe.Slice((*To)(unsafe.Pointer(&items[0])), size/unsafe.Sizeof(to))
}

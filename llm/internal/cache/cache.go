// Package cache keeps what a model was paid for, on disk, under a hash of what was asked.
//
// Invariant: it only saves money. A missing, damaged or unwritable cache behaves like an empty one.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
)

// version is the format of an entry: a checksum, then the content. It names the folder.
const version = "v1"

// Cache is one folder of entries. The zero Cache keeps nothing.
type Cache struct{ dir string }

// Open returns the cache of the given name below root. With no root it keeps nothing.
func Open(root, name string) Cache {
	if root == "" {
		return Cache{}
	}
	return Cache{filepath.Join(root, name+"-"+version)}
}

// Key hashes the parts of a question.
func Key(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		hash.Write(binary.AppendUvarint(nil, uint64(len(part))))
		hash.Write([]byte(part))
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// Get returns the entry for a key.
func (c Cache) Get(key string) ([]byte, bool) {
	if c.dir == "" {
		return nil, false
	}
	data, err := os.ReadFile(c.path(key))
	if err != nil || len(data) < crc32.Size || !bytes.Equal(data[:crc32.Size], checksum(data[crc32.Size:])) {
		return nil, false
	}
	return data[crc32.Size:], true
}

// Put stores an entry, readable by the user alone. Readers see all of it or none.
func (c Cache) Put(key string, data []byte) {
	path := c.path(key)
	if c.dir == "" || os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return
	}
	file, err := os.CreateTemp(filepath.Dir(path), "new-")
	if err != nil {
		return
	}
	_, err = file.Write(append(checksum(data), data...))
	if errors.Join(err, file.Close()) != nil || os.Rename(file.Name(), path) != nil {
		_ = os.Remove(file.Name())
	}
}

func (c Cache) path(key string) string { return filepath.Join(c.dir, key[:2], key[2:]) }

func checksum(data []byte) []byte {
	return binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(data))
}

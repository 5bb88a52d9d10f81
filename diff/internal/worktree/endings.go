package worktree

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"ripple/diff/internal/rules"
	"ripple/diff/internal/store"
	"ripple/internal/data/change"
)

var crlf = []byte("\r\n")

// census counts what git goes by when it converts line endings.
type census struct {
	crlfs, printable, odd int64
	// binary is true once there is a NUL or a lone CR.
	binary bool
	last   byte
}

func censusOf(data []byte) (c census) {
	c.add(data)
	return c
}

// add counts the next piece of a file, which must not end inside a CRLF.
func (c *census) add(piece []byte) {
	c.crlfs += int64(bytes.Count(piece, crlf))
	for i := 0; i < len(piece) && !c.binary; i++ {
		switch c.last = piece[i]; {
		case c.last == 0, c.last == '\r' && !bytes.HasPrefix(piece[i:], crlf):
			c.binary = true
		case c.last == '\r', c.last == '\n':
		case c.last == 0x7f, c.last < ' ' && !strings.ContainsRune("\b\t\f\x1b", rune(c.last)):
			c.odd++
		default:
			c.printable++
		}
	}
}

// looksLikeText is git's guess: no NUL, no lone CR and few other control characters.
func (c census) looksLikeText() bool {
	if c.last == 0x1a { // DOS's end-of-file mark
		c.odd--
	}
	return !c.binary && c.printable/128 >= c.odd
}

// normalises reports whether `git add` would turn a file's CRLFs into LFs.
func (t *Tree) normalises(path string, a rules.Values, file census) bool {
	if !t.convertsEOL(a) || file.crlfs == 0 {
		return false
	}
	if guess := a.Text == "auto" || a.Text == "" && !rules.IsNamed(a.EOL); !guess {
		return true
	}
	if !file.looksLikeText() {
		return false
	}
	i, tracked := t.Index.Find(path)
	if !tracked {
		return true
	}
	// A guess leaves alone a file that was committed with CRLF.
	data, err := t.objects.Blob(t.Index.Entries[i].ID, nil)
	if errors.Is(err, change.ErrTooLarge) {
		data, _ = t.objects.Start(t.Index.Entries[i].ID, change.MaxSize)
		data = bytes.TrimSuffix(data, crlf[:1])
	}
	staged := censusOf(data)
	return staged.crlfs == 0 || !staged.looksLikeText()
}

// hashStreaming returns a large file's id and length as a blob. Of all conversions it makes only that of line endings.
func (t *Tree) hashStreaming(path string, a rules.Values, size int64) (store.ID, int64, error) {
	var file census
	if t.convertsEOL(a) { // a blob's hash starts with its length, so that takes a pass of its own
		if err := t.eachPiece(path, size, file.add); err != nil {
			return "", 0, err
		}
	}
	length, normalise := size, t.normalises(path, a, file)
	if normalise {
		length -= file.crlfs
	}
	h := t.objects.NewBlobHash(length)
	err := t.eachPiece(path, size, func(piece []byte) {
		if normalise {
			piece = bytes.ReplaceAll(piece, crlf, crlf[1:])
		}
		h.Write(piece)
	})
	return store.ID(h.Sum(nil)), length, err
}

// eachPiece reads the first size bytes of a working file, in pieces that never part a CRLF.
func (t *Tree) eachPiece(path string, size int64, use func([]byte)) error {
	return t.stream(path, func(r io.Reader) error {
		const pieceSize = 256 << 10
		pieces := bufio.NewScanner(io.LimitReader(r, size))
		pieces.Buffer(make([]byte, pieceSize), pieceSize)
		pieces.Split(func(data []byte, atEOF bool) (int, []byte, error) {
			if !atEOF {
				data = bytes.TrimSuffix(data, crlf[:1])
			}
			if len(data) == 0 {
				return 0, nil, nil
			}
			return len(data), data, nil
		})
		for pieces.Scan() {
			use(pieces.Bytes())
		}
		return pieces.Err()
	})
}

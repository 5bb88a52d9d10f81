package store

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"

	"ripple/diff/internal/gitdir"
)

// batch reads objects through one `git cat-file --batch`, started on first use.
type batch struct {
	layout *gitdir.Layout

	mu  sync.Mutex
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func (b *batch) start() error {
	cmd, err := b.layout.Command(context.Background(), "--no-replace-objects", "cat-file", "--batch")
	if err != nil {
		return err
	}
	if b.in, err = cmd.StdinPipe(); err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	b.cmd, b.out = cmd, bufio.NewReader(out)
	return nil
}

func (b *batch) read(id ID, buf []byte) (object, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.cmd == nil {
		if err := b.start(); err != nil {
			return object{}, err
		}
	}
	o, err := b.ask(id, buf)
	if err != nil && !errors.Is(err, errNotFound) {
		err = errors.Join(err, b.stop())
	}
	return o, err
}

func (b *batch) ask(id ID, buf []byte) (object, error) {
	fmt.Fprintln(b.in, Hex(id)) // if git has ended, the read below fails
	header, err := b.out.ReadString('\n')
	if err != nil {
		return object{}, err
	}
	fields := strings.Fields(header) // id, type and size; or id and "missing"
	if len(fields) != 3 {
		return object{}, errNotFound
	}
	kind, _ := plumbing.ParseObjectType(fields[1])
	size, _ := strconv.ParseInt(fields[2], 10, 64)
	out, err := sized(buf, size)
	if err != nil {
		return object{}, err
	}
	if _, err := io.CopyN(out, b.out, size+1); err != nil {
		return object{}, err
	}
	return object{kind, out.Bytes()[:size]}, nil
}

func (b *batch) stop() error {
	cmd := b.cmd
	if b.cmd = nil; cmd == nil {
		return nil
	}
	return errors.Join(b.in.Close(), cmd.Wait())
}

func (b *batch) close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.stop()
}

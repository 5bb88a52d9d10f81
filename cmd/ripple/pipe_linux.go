package main

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"ripple/diff"
)

// peekStream watches a pipe or a socket until it shows a patch, fills up or is closed. It takes nothing out.
func peekStream(cmd *cobra.Command, kind fs.FileMode, patience time.Duration) (start []byte, ended bool) {
	const interval = 10 * time.Millisecond
	peek := peekPipe
	if kind == fs.ModeSocket {
		peek = peekSocket
	}
	buf := make([]byte, peekSize)
	for deadline := time.Now().Add(patience); cmd.Context().Err() == nil; time.Sleep(interval) {
		hangUp := []unix.PollFd{{Fd: int32(unix.Stdin), Events: unix.POLLRDHUP}}
		_, _ = unix.Poll(hangUp, 0) // if it is interrupted, the next round asks again
		n, err := peek(buf)
		failed := err != nil && !errors.Is(err, unix.EAGAIN) && !errors.Is(err, unix.EINTR)
		start, ended = buf[:max(n, 0)], failed || hangUp[0].Revents != 0 || n == len(buf)
		if ended || diff.IsPatch(start) || time.Now().After(deadline) {
			break
		}
	}
	return start, ended
}

func peekSocket(buf []byte) (int, error) {
	n, _, err := unix.Recvfrom(unix.Stdin, buf, unix.MSG_PEEK|unix.MSG_DONTWAIT)
	return n, err
}

// peekPipe reads a copy of the pipe's content, which tee(2) puts into a second pipe.
func peekPipe(buf []byte) (int, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer r.Close() //nolint:errcheck // holds only a copy
	defer w.Close() //nolint:errcheck // likewise
	if n, err := unix.Tee(unix.Stdin, int(w.Fd()), len(buf), unix.SPLICE_F_NONBLOCK); n <= 0 {
		return 0, err
	}
	return r.Read(buf)
}

package main

import (
	"context"
	"io"
	"time"

	"ripple/diff"
)

// lookahead reads ahead in a stream and loses nothing, even of a read that outlasts the wait for it.
type lookahead struct {
	source io.Reader
	held   []byte
	err    error
	// pending is not nil while a read is under way.
	pending chan piece
}

type piece struct {
	data []byte
	err  error
}

// peek returns the stream's start once it shows a patch, is long enough to judge, or ends.
func (l *lookahead) peek(ctx context.Context, patience time.Duration) (start []byte, ended bool) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for l.err == nil && len(l.held) < peekSize {
		if diff.IsPatch(l.held) {
			return l.held, false
		}
		pending := make(chan piece, 1)
		l.pending = pending
		go func() { // a read cannot be interrupted
			buf := make([]byte, peekSize)
			n, err := l.source.Read(buf)
			pending <- piece{buf[:n], err}
		}()
		select {
		case p := <-pending:
			l.keep(p)
		case <-ctx.Done():
			return l.held, false
		}
	}
	return l.held, true
}

func (l *lookahead) keep(p piece) { l.held, l.err, l.pending = append(l.held, p.data...), p.err, nil }

// Read implements [io.Reader].
func (l *lookahead) Read(buf []byte) (int, error) {
	if len(l.held) == 0 && l.pending != nil {
		l.keep(<-l.pending)
	}
	switch {
	case len(l.held) > 0:
		n := copy(buf, l.held)
		l.held = l.held[n:]
		return n, nil
	case l.err != nil:
		return 0, l.err
	}
	return l.source.Read(buf)
}

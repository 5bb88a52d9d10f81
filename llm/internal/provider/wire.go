package provider

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync/atomic"
	"time"
)

const (
	maxResponse  = 64 << 20
	maxErrorBody = 64 << 10
)

// wire is the HTTP client under every SDK. It turns each failure into a [chat.Fault], follows no redirect,
// and gives up on a server that falls silent or never finishes.
type wire struct {
	Target
	client  http.Client
	silence time.Duration
	// heard is when any response last made progress, in Unix nanoseconds.
	heard atomic.Int64
	refusals
}

func (t Target) wire(limits Limits) *wire {
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &wire{Target: t, silence: limits.Silence, client: http.Client{CheckRedirect: stay}}
}

// Do sends one request.
func (w *wire) Do(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	body := &watchedBody{wire: w, ctx: ctx, cancel: cancel}
	go body.watch()
	response, err := w.client.Do(request.WithContext(ctx))
	if err != nil {
		defer cancel(nil)
		return nil, w.broken(ctx, err)
	}
	body.ReadCloser = http.MaxBytesReader(nil, response.Body, maxResponse)
	response.Body = body
	if response.StatusCode < http.StatusMultipleChoices {
		return response, nil
	}
	defer body.Close()                                        //nolint:errcheck // only read
	text, _ := io.ReadAll(io.LimitReader(body, maxErrorBody)) // the status alone tells enough
	return nil, w.refusal(response.StatusCode, response.Header, text)
}

type watchedBody struct {
	io.ReadCloser
	wire   *wire
	ctx    context.Context
	cancel context.CancelCauseFunc
	heard  atomic.Int64
}

// watch cancels the request once it has been silent for too long. A request that has not begun to answer
// may be queued behind ours, as at Ollama, so progress on any other counts for it.
func (b *watchedBody) watch() {
	for wait := b.wire.silence; wait > 0; {
		select {
		case <-b.ctx.Done():
			return
		case <-time.After(wait):
		}
		heard := b.heard.Load()
		if heard == 0 {
			heard = b.wire.heard.Load()
		}
		wait = b.wire.silence - time.Since(time.Unix(0, heard))
	}
	b.cancel(silent(b.wire.Address, b.wire.silence))
}

func (b *watchedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if n > 0 {
		now := time.Now().UnixNano()
		if b.heard.Swap(now) == 0 { // the deadline runs from the first byte, since a request may wait in a queue
			deadline := time.AfterFunc(silencesPerReply*b.wire.silence, func() { b.cancel(overdue(b.wire.Address, b.wire.silence)) })
			context.AfterFunc(b.ctx, func() { deadline.Stop() })
		}
		b.wire.heard.Store(now)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = b.wire.broken(b.ctx, err)
	}
	return n, err
}

func (b *watchedBody) Close() error {
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}

package forge

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

const (
	maxAttempts     = 4
	maxWait         = 2 * time.Minute
	requestPatience = time.Minute
	maxResponse     = 64 << 20
)

// transport is the one place that adds a token or repeats a request. The libraries' own retries are off.
type transport struct {
	api        *url.URL
	credential credential
	// wait lets a rate limit, or a fault of the server, pass.
	wait func(context.Context, time.Duration) error
}

// RoundTrip repeats what a rate limit refused. After a fault it repeats only reads, since a write may have been made.
func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != t.api.Scheme || request.URL.Host != t.api.Host {
		return nil, fmt.Errorf("it redirects to %s, which the token does not belong to", request.URL.Host)
	}
	var payload []byte
	if request.Body != nil {
		defer func() { _ = request.Body.Close() }()
		var err error
		if payload, err = io.ReadAll(request.Body); err != nil {
			return nil, err
		}
	}
	for attempt := 1; ; attempt++ {
		response, body, err := t.send(request, payload)
		if err != nil {
			return nil, err
		}
		pause, limited := rateLimit(response, body, time.Now())
		if !limited && response.StatusCode >= http.StatusInternalServerError && request.Method == http.MethodGet {
			pause = time.Second / 4 << attempt
		}
		switch {
		case limited && (pause > maxWait || attempt == maxAttempts):
			return nil, fmt.Errorf("its rate limit is reached; try again in %s", pause.Round(time.Second))
		case pause == 0 || attempt == maxAttempts:
			return response, nil
		}
		if err := t.wait(request.Context(), pause); err != nil {
			return nil, err
		}
	}
}

// send makes one attempt and reads the whole answer, so that its time limit covers the body too.
func (t *transport) send(request *http.Request, payload []byte) (*http.Response, []byte, error) {
	ctx, cancel := context.WithTimeout(request.Context(), requestPatience)
	defer cancel()
	attempt := request.Clone(ctx)
	attempt.Body, attempt.ContentLength = nil, int64(len(payload))
	if len(payload) > 0 {
		attempt.Body = io.NopCloser(bytes.NewReader(payload))
	}
	attempt.Header.Del("Private-Token") // GitLab's client sets it even when it is empty
	attempt.Header.Set(t.credential.header, t.credential.value)
	response, err := http.DefaultTransport.RoundTrip(attempt)
	if err != nil {
		return nil, nil, err
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxResponse))
	_ = response.Body.Close()
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, body, err
}

// rateLimit tells a rate limit from a refusal, which GitHub gives the same status, and says how long it lasts.
// https://docs.github.com/rest/using-the-rest-api/rate-limits-for-the-rest-api#exceeding-the-rate-limit
func rateLimit(response *http.Response, body []byte, now time.Time) (pause time.Duration, limited bool) {
	if response.StatusCode != http.StatusForbidden && response.StatusCode != http.StatusTooManyRequests {
		return 0, false
	}
	header := response.Header
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		return max(time.Duration(seconds)*time.Second, time.Second), true
	}
	if until, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(until.Sub(now), time.Second), true
	}
	for _, prefix := range []string{"X-RateLimit-", "RateLimit-"} {
		if reset, err := strconv.ParseInt(header.Get(prefix+"Reset"), 10, 64); err == nil && header.Get(prefix+"Remaining") == "0" {
			return max(time.Unix(reset, 0).Sub(now), 0) + time.Second, true
		}
	}
	if response.StatusCode == http.StatusTooManyRequests || bytes.Contains(bytes.ToLower(body), []byte("rate limit")) {
		return time.Minute, true
	}
	return 0, false
}

type waitKey struct{}

// OnWait returns a context under which notify is told of each wait for a forge, such as for its rate limit.
func OnWait(ctx context.Context, notify func(time.Duration)) context.Context {
	return context.WithValue(ctx, waitKey{}, notify)
}

func sleep(ctx context.Context, pause time.Duration) error {
	if notify, ok := ctx.Value(waitKey{}).(func(time.Duration)); ok {
		notify(pause)
	}
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

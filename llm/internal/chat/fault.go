package chat

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Kind says what can be done about a fault.
type Kind int

// The kinds of fault.
const (
	// Refused is a request that will never succeed, though others may.
	Refused Kind = iota + 1
	// TooLong is a request that the model's window cannot hold.
	TooLong
	// Fatal means that no request will succeed: a bad key, a spent quota, an unknown model.
	Fatal
	// Busy is a rate limit or a server's error, which is worth a wait.
	Busy
	// Dropped is a reply that broke off or never came.
	Dropped
	// CutOff is a reply that ran into the model's limit on length.
	CutOff
	// Malformed is a whole reply that is not what was asked for.
	Malformed
)

// Fault is a failed request, with a cause and a remedy in the user's terms.
type Fault struct {
	Kind          Kind
	Cause, Remedy string
	// Wait is how long the provider asked to be left alone, or 0.
	Wait time.Duration
}

func (f *Fault) Error() string { return f.Cause + "; " + f.Remedy }

// KindOf returns the kind of the fault in err, or 0 when it holds none.
func KindOf(err error) Kind {
	if fault, ok := errors.AsType[*Fault](err); ok {
		return fault.Kind
	}
	return 0
}

const (
	retries      = 3
	firstBackoff = 500 * time.Millisecond
	longestWait  = 2 * time.Minute
)

// Retry runs attempt until its error is not [Busy], waiting as the provider asks. It is the only retry layer.
func Retry(ctx context.Context, notify func(string), attempt func() error) error {
	for n := 0; ; n++ {
		err := attempt()
		fault, ok := errors.AsType[*Fault](err)
		if !ok || fault.Kind != Busy || n == retries {
			return err
		}
		wait := fault.Wait
		if wait <= 0 {
			wait = firstBackoff << n
		} else if wait > longestWait {
			return &Fault{Kind: Fatal, Cause: fault.Cause, Remedy: fmt.Sprintf("try again in %s, as it asks", wait.Round(time.Second))}
		}
		notify(fmt.Sprintf("%s; trying again in %s", fault.Cause, wait.Round(time.Millisecond)))
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

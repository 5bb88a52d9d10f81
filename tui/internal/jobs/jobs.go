// Package jobs does the explorer's slow work away from the UI loop.
//
// Invariant: a job touches the screen's state only through the functions that it posts. They run on the
// UI loop, in order, and never after the job was cancelled or replaced by a later one of the same name.
package jobs

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
)

// Post hands a function to the UI loop.
type Post func(apply func())

// Runner runs jobs. Its methods belong to the UI loop, apart from [Runner.Ready].
type Runner struct {
	ctx        context.Context
	gate       <-chan struct{}
	running    map[string]job
	generation int
	lastQueued chan struct{}
	ready      chan struct{}

	mu    sync.Mutex
	posts []post
}

type job struct {
	generation int
	cancel     context.CancelFunc
}

type post struct {
	name       string
	generation int
	apply      func()
}

// New returns a runner whose jobs end with ctx. None starts until gate, if there is one, is closed.
func New(ctx context.Context, gate <-chan struct{}) *Runner {
	idle := make(chan struct{})
	close(idle)
	return &Runner{ctx: ctx, gate: gate, running: map[string]job{}, lastQueued: idle, ready: make(chan struct{}, 1)}
}

// Stream starts a job that posts its results as it goes. It cancels any earlier job of that name.
func (r *Runner) Stream(name string, work func(context.Context, Post)) {
	r.Cancel(name)
	r.generation++
	generation := r.generation
	ctx, cancel := context.WithCancel(r.ctx)
	r.running[name] = job{generation, cancel}
	send := func(apply func()) { r.send(post{name, generation, apply}) }
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				// Only a panic on the UI loop lets the terminal be restored.
				report := fmt.Sprintf("%v\n\nin job %q:\n%s", cause, name, debug.Stack())
				send(func() { panic(report) })
			}
			send(func() { r.Cancel(name) })
		}()
		if r.gate != nil {
			<-r.gate
		}
		work(ctx, send)
	}()
}

// Run starts a job with one result. The job counts as over by the time done runs.
func Run[T any](r *Runner, name string, work func(context.Context) (T, error), done func(T, error)) {
	r.Stream(name, func(ctx context.Context, post Post) {
		result, err := work(ctx)
		post(func() {
			r.Cancel(name)
			done(result, err)
		})
	})
}

// Queue is like [Run] for work that must not be lost or reordered, such as saving a decision.
// It starts when the work queued before it has ended, and nothing cancels it.
func Queue[T any](r *Runner, work func(context.Context) (T, error), done func(T, error)) {
	before, ended := r.lastQueued, make(chan struct{})
	r.lastQueued = ended
	Run(r, fmt.Sprint("queued ", r.generation), func(ctx context.Context) (T, error) {
		defer close(ended)
		<-before
		return work(context.WithoutCancel(ctx))
	}, done)
}

// Flush waits for all queued work.
func (r *Runner) Flush() { <-r.lastQueued }

// Cancel stops a job and drops what it has posted. It reports whether the job was running.
func (r *Runner) Cancel(name string) bool {
	j, ok := r.running[name]
	if ok {
		j.cancel()
		delete(r.running, name)
	}
	return ok
}

// Running reports whether a job of that name has yet to end.
func (r *Runner) Running(name string) bool {
	_, ok := r.running[name]
	return ok
}

// Count returns the number of running jobs.
func (r *Runner) Count() int { return len(r.running) }

// Ready signals that [Runner.Apply] has something to do.
func (r *Runner) Ready() <-chan struct{} { return r.ready }

// Apply runs what the current jobs have posted.
func (r *Runner) Apply() {
	r.mu.Lock()
	posts := r.posts
	r.posts = nil
	r.mu.Unlock()
	for _, p := range posts {
		if r.running[p.name].generation == p.generation {
			p.apply()
		}
	}
}

func (r *Runner) send(p post) {
	r.mu.Lock()
	r.posts = append(r.posts, p)
	r.mu.Unlock()
	select {
	case r.ready <- struct{}{}:
	default:
	}
}

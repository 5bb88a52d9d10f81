package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ripple/diff"
	"ripple/internal/app/forge"
	"ripple/internal/app/review"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/text"
)

// Request is a request with its conversations.
type Request struct {
	forge.Request
	// Threads name lines of the session's change. One on the old side has its file's path in the base.
	Threads []forge.Thread
	// Replies holds the user's drafts for them.
	Replies review.Replies
}

// Request asks the forge about the session's request. It is nil when the target is no request.
// If only the threads cannot be read, or only their state, the Request comes with the error.
func (s *Session) Request(ctx context.Context) (*Request, error) {
	if s.request == nil {
		return nil, nil
	}
	client, known, err := s.request.read(ctx)
	if err != nil {
		return nil, err
	}
	threads, err := client.Threads(ctx, known)
	for i := range threads {
		t := &threads[i]
		if file := s.Change.File(t.File, change.New); file != nil {
			t.File = file.PathOn(t.Side)
		}
		switch {
		case t.Line == 0:
			continue
		case t.Earlier != nil:
			t.Line = follow(t.Earlier.Lines, t.Line, linesOf(s.Change.Snapshot(t.Side), t.File))
			t.EndLine = t.Line
		case known.HeadCommit != s.Change.HeadCommit: // its lines are those of another commit
			t.Line, t.EndLine = 0, 0
		}
		t.Outdated = t.Line == 0
	}
	return &Request{Request: known, Threads: threads, Replies: s.request.replies(s.Repo)}, err
}

func (r *request) replies(repo *diff.Repo) review.Replies {
	return review.NewStore(repo.CommonDir()).Replies(r.identity(), r.number)
}

// linesOf returns a file's lines, or none if it cannot be read.
func linesOf(snapshot change.Snapshot, path string) (lines []string) {
	content, _ := change.ReadFile(snapshot, path)
	for line := range strings.Lines(string(text.Decode(content))) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

// follow returns the number that the last of the quoted lines has now, or 0 if it has changed. It was at line was.
// A line that is short or repeated, such as "}", needs all the quoted lines above it too; of several such, only
// one that has not moved will do.
func follow(quoted []string, was int, now []string) int {
	const distinctive = 10
	if len(quoted) == 0 {
		return 0
	}
	own := quoted[len(quoted)-1]
	var alone, inContext []int
	for i, line := range now {
		if line != own {
			continue
		}
		if alone = append(alone, i+1); slices.Equal(now[max(i+1-len(quoted), 0):i+1], quoted) {
			inContext = append(inContext, i+1)
		}
	}
	switch {
	case slices.Contains(inContext, was):
		return was
	case len(inContext) == 1:
		return inContext[0]
	case len(alone) == 1 && len(strings.TrimSpace(own)) >= distinctive:
		return alone[0]
	}
	return 0
}

// Answer is a thread that the user is about to answer, with the drafts for its request.
type Answer struct {
	// Thread has only its ID if Unchecked is set.
	Thread  forge.Thread
	Replies review.Replies
	// Target names the request on the command line.
	Target string
	// Unchecked says why the forge could not be asked about the thread. A draft can be saved all the same.
	Unchecked error
}

// FindThread looks a thread up by its id, or the start of it. The id tells the request's number, so name may be nil.
// With drafted, it looks among the threads that have drafts, and asks no forge.
func FindThread(ctx context.Context, repo *diff.Repo, name *RequestName, id string, drafted bool) (Answer, error) {
	id = strings.ToLower(strings.TrimSpace(id))
	number, whole := forge.ParseThreadID(id)
	if number == 0 {
		return Answer{}, fmt.Errorf("%q is not a thread id; `ripple threads` lists them, such as 412-3f9a1c0e", id)
	}
	if name == nil {
		name = &RequestName{Number: number}
	}
	from, named, err := locateRequest(remotesOf(repo), *name)
	if err != nil {
		return Answer{}, err
	} else if named != number {
		return Answer{}, fmt.Errorf("thread %s is on request %d, not on %d; leave the target out", id, number, named)
	}
	r := &request{remote: from, number: number}
	answer := Answer{Thread: forge.Thread{ID: id}, Replies: r.replies(repo), Target: r.arguments(repo)}
	var threads []forge.Thread
	if drafted {
		drafts, err := answer.Replies.List()
		if threads = draftedThreads(drafts); err != nil {
			return answer, err
		}
	} else if threads, answer.Unchecked = r.threads(ctx); answer.Unchecked != nil && whole && from.project.Site != "" {
		return answer, nil
	} else if answer.Unchecked != nil {
		return answer, answer.Unchecked
	}
	threads = slices.DeleteFunc(threads, func(t forge.Thread) bool { return !strings.HasPrefix(t.ID, id) })
	switch {
	case len(threads) > 1:
		return answer, fmt.Errorf("%d threads begin with %s; give more of the id", len(threads), id)
	case len(threads) == 1:
		answer.Thread = threads[0]
		return answer, nil
	case drafted:
		return answer, fmt.Errorf("you have no draft for thread %s; `ripple threads` shows your drafts", id)
	}
	return answer, fmt.Errorf("%s has no thread %s; `ripple threads` lists them", from.project.Name(number), id)
}

func draftedThreads(drafts []finding.Reply) (threads []forge.Thread) {
	for _, draft := range drafts {
		if !slices.ContainsFunc(threads, func(t forge.Thread) bool { return t.ID == draft.Thread }) {
			threads = append(threads, forge.Thread{ID: draft.Thread})
		}
	}
	return threads
}

func (r *request) threads(ctx context.Context) ([]forge.Thread, error) {
	client, known, err := r.read(ctx)
	if err != nil {
		return nil, err
	}
	threads, err := client.Threads(ctx, known)
	if _, partial := errors.AsType[forge.StateError](err); partial {
		err = nil
	}
	return threads, err
}

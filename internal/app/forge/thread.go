package forge

import (
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"ripple/internal/app/export"
	"ripple/internal/data/change"
)

// Thread is a conversation on a request. Its text is untrusted.
type Thread struct {
	// ID is the request's number, a dash, and eight hex digits.
	ID string `json:"id"`
	// File is "" for a thread on the whole request, and otherwise its path in the head, on either side.
	File string `json:"file"`
	// Line and EndLine are 0 for a thread on a whole file, and for an Outdated one.
	Line     int         `json:"line"`
	EndLine  int         `json:"end_line"`
	Side     change.Side `json:"side"`
	Resolved bool        `json:"resolved"`
	Outdated bool        `json:"outdated"`
	Comments []Comment   `json:"comments"`
	// CannotResolve says why the user cannot resolve the thread through ripple, or is "".
	CannotResolve string `json:"-"`
	// Earlier is set if Line is a line of an earlier commit, since the forge does not move its threads.
	Earlier *Earlier `json:"-"`

	// first is the forge's id of the first comment, and own its id of the thread, where it has one.
	first int64
	own   string
}

// Earlier is the code that a thread was begun on.
type Earlier struct {
	// Lines ends with the thread's own line. It is empty if the forge kept none.
	Lines []string
}

// Comment is one message of a thread.
type Comment struct {
	Author string    `json:"author"`
	Body   string    `json:"body"`
	When   time.Time `json:"when"`
	// Findings lists the ids of the findings that ripple posted in it.
	Findings []string `json:"findings"`

	// reply is the id of the draft that ripple posted in it, and answers that of the draft's thread.
	reply, answers string
}

func newComment(author, body string, when time.Time) Comment {
	text, keys := export.Unmark(body)
	c := Comment{Author: author, Body: text, When: when, Findings: []string{}}
	if len(keys) == 2 && strings.HasPrefix(keys[1], export.AnswersKey) {
		c.reply, c.answers = keys[0], strings.TrimPrefix(keys[1], export.AnswersKey)
	} else {
		c.Findings = append(c.Findings, keys...)
	}
	return c
}

// threadID names a thread by what began it. The sort keeps apart things that a forge numbers separately.
func threadID(request int, sort string, id any) string {
	return fmt.Sprintf("%d-%.4x", request, sha256.Sum256(fmt.Append(nil, sort, " ", id)))
}

// ParseThreadID returns the number of the request that a thread's id, or the start of one, belongs to, else 0.
func ParseThreadID(id string) (request int, whole bool) {
	parts := regexp.MustCompile(`^(\d+)-([0-9a-f]{4,8})$`).FindStringSubmatch(id)
	if parts == nil {
		return 0, false
	}
	request, _ = strconv.Atoi(parts[1])
	return request, len(parts[2]) == 8
}

// StateError comes with threads that are complete, but for whether they are resolved.
type StateError struct{ error }

func (e StateError) Unwrap() error { return e.error }

// Threads reads a request's conversations. See [StateError].
func (c *Client) Threads(ctx context.Context, r Request) ([]Thread, error) {
	threads, err := c.service.threads(ctx, r)
	if partial, ok := err.(StateError); ok { //nolint:errorlint // a service does not wrap it
		return threads, StateError{c.explain("tell which threads are resolved", partial.error)}
	}
	return threads, c.explain("read the threads of "+c.Project.Name(r.Number), err)
}

// remark is a comment on the whole request, on a forge that keeps those in no thread.
type remark struct {
	thread string
	Comment
}

// threadsOf makes a thread of each remark, oldest first. A reply that ripple posted joins the one that it answers.
func threadsOf(remarks []remark) (threads []Thread) {
	slices.SortStableFunc(remarks, func(a, b remark) int { return a.When.Compare(b.When) })
	index := map[string]int{}
	for _, r := range remarks {
		i, isReply := index[r.answers]
		if !isReply {
			i, index[r.thread] = len(threads), len(threads)
			threads = append(threads, Thread{ID: r.thread, Side: change.New, CannotResolve: "only a thread on code can be resolved"})
		}
		threads[i].add(r.Comment)
	}
	return threads
}

// add appends a comment. Back in its thread, a reply of ripple's has no need of its quote.
func (t *Thread) add(c Comment) {
	if c.answers == t.ID && len(t.Comments) > 0 {
		c.Body = strings.TrimPrefix(c.Body, export.Quote(t.opening())+"\n\n")
	}
	t.Comments = append(t.Comments, c)
}

// opening returns a thread's first comment, with its author.
func (t Thread) opening() string { return t.Comments[0].Author + ": " + t.Comments[0].Body }

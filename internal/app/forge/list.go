package forge

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"
)

// Listed is an open request in a list. Its text is untrusted.
type Listed struct {
	Number  int       `json:"number"`
	Title   string    `json:"title"`
	Author  string    `json:"author"`
	Branch  string    `json:"branch"`
	Address string    `json:"url"`
	Updated time.Time `json:"updated"`
	Draft   bool      `json:"draft"`
	// Waiting is true if the user, or a team of theirs, is asked for a review and has not given it.
	Waiting bool `json:"waiting"`
	// Own is true for a request that the user opened.
	Own    bool   `json:"own"`
	Checks Checks `json:"checks"`

	head string
}

// Standing says what the request is to the user, or is "".
func (l Listed) Standing() string {
	var words []string
	if l.Waiting {
		words = append(words, "waits for you")
	} else if l.Own {
		words = append(words, "yours")
	}
	if l.Draft {
		words = append(words, "draft")
	}
	return strings.Join(words, ", ")
}

// Checks is the state of a request's CI as a whole.
type Checks string

// The states, each of which outweighs those before it.
const (
	NoChecks      Checks = "none"
	Passing       Checks = "passing"
	Running       Checks = "running"
	UnknownChecks Checks = "unknown"
	Failing       Checks = "failing"
)

// Label names the state for a list.
func (c Checks) Label() string {
	return map[Checks]string{NoChecks: "no checks", Passing: "✓ passing", Running: "… running", UnknownChecks: "? unknown", Failing: "✗ failing"}[c]
}

func (c Checks) and(other Checks) Checks {
	order := []Checks{NoChecks, Passing, Running, UnknownChecks, Failing}
	return order[max(slices.Index(order, c), slices.Index(order, other))]
}

// checksOf reads any forge's word for the state of a check.
func checksOf(state string) Checks {
	switch state {
	case "", "skipped", "neutral":
		return NoChecks
	case "success", "warning":
		return Passing
	case "failure", "failed", "error", "timed_out", "startup_failure", "action_required", "cancelled", "canceled", "canceling":
		return Failing
	case "pending", "running", "queued", "in_progress", "waiting", "requested", "created", "preparing", "scheduled", "manual", "waiting_for_resource":
		return Running
	}
	return UnknownChecks
}

// List is the first of a project's open requests.
type List struct {
	Requests []Listed
	// Total counts all that are open.
	Total int
	// Notes say what could not be found out, a line each.
	Notes []string
}

// List returns up to limit open requests: those that wait for the user, then their own, then the others,
// each with the last updated first.
func (c *Client) List(ctx context.Context, limit int) (List, error) {
	var list List
	user, unknown := c.service.user(ctx) // a job's token may not ask
	all, err := c.service.open(ctx, user)
	if err != nil {
		return list, c.explain("list the requests of "+c.Project.Path, err)
	}
	if unknown != nil {
		list.Notes = append(list.Notes, c.explain("tell which requests wait for you", unknown).Error())
	}
	for i := range all {
		all[i].Own = user != "" && all[i].Author == user
	}
	slices.SortStableFunc(all, func(a, b Listed) int { return cmp.Or(cmp.Compare(a.rank(), b.rank()), b.Updated.Compare(a.Updated)) })
	list.Requests, list.Total = append([]Listed{}, all[:min(len(all), limit)]...), len(all)
	if err := c.addChecks(ctx, list.Requests); err != nil {
		list.Notes = append(list.Notes, c.explain("read the checks", err).Error())
	}
	return list, ctx.Err()
}

func (l Listed) rank() int { return slices.Index([]bool{l.Waiting, l.Own, true}, true) }

// addChecks asks about a few requests at a time, and returns the first failure.
func (c *Client) addChecks(ctx context.Context, requests []Listed) error {
	const atOnce = 4
	failures := make([]error, len(requests))
	var workers sync.WaitGroup
	for worker := range atOnce {
		workers.Go(func() {
			for i := worker; i < len(requests); i += atOnce {
				if requests[i].Checks, failures[i] = c.service.checks(ctx, requests[i]); failures[i] != nil {
					requests[i].Checks = requests[i].Checks.and(UnknownChecks)
				}
			}
		})
	}
	workers.Wait()
	return cmp.Or(failures...)
}

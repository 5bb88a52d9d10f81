package forge

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
)

const pageSize = 100

// Request is a pull or merge request. Its text is untrusted.
type Request struct {
	Number             int
	Title, Description string
	Author, Address    string
	Open               bool
	// BaseBranch is what it would be merged into. Its diff runs from the merge base of BaseCommit and HeadCommit.
	BaseBranch, BaseCommit, HeadCommit string
	// StartCommit is, on GitLab, where the base branch stood when that diff was made.
	StartCommit string
}

// service is what differs between forges.
type service interface {
	request(ctx context.Context, number int) (Request, error)
	// find returns the number of the open request from a branch of one of the sources, or 0.
	find(ctx context.Context, branch string, sources []Project) (int, error)
	threads(ctx context.Context, r Request) ([]Thread, error)
	reply(ctx context.Context, r Request, t Thread, draft finding.Reply) error
	resolve(ctx context.Context, r Request, t Thread) error
	// user returns the name of the token's owner.
	user(ctx context.Context) (string, error)
	// open lists the open requests, less their checks, for a user who may be "".
	open(ctx context.Context, user string) ([]Listed, error)
	checks(ctx context.Context, l Listed) (Checks, error)
	// plan fills in what a post would send, less its replies.
	plan(ctx context.Context, p *Plan) error
	// refusal returns the status and the message of an error that is the forge's answer, else 0.
	refusal(err error) (status int, message string)
}

// Client reads and writes the requests of one project.
type Client struct {
	Project   Project
	service   service
	transport *transport
}

// Connect returns a client for a project, or a [NoTokenError]. It sends nothing.
func (e Env) Connect(ctx context.Context, p Project) (*Client, error) {
	credential := e.credential(ctx, p)
	if credential.value == "" {
		return nil, NoTokenError{p}
	}
	api, err := url.Parse(e.api(p))
	if err != nil {
		return nil, fmt.Errorf("the address of the API of %s is not valid: %w", p.Host(), err)
	}
	c := &Client{Project: p, transport: &transport{api: api, credential: credential, wait: sleep}}
	c.service, err = p.profile().connect(&http.Client{Transport: c.transport}, api.String(), p.Path)
	return c, err
}

// Request reads a request.
func (c *Client) Request(ctx context.Context, number int) (Request, error) {
	r, err := c.service.request(ctx, number)
	return r, c.explain("read "+c.Project.Name(number), err)
}

// Find returns the number of the open request from a branch of this project or of one of the forks, or 0.
func (c *Client) Find(ctx context.Context, branch string, forks []Project) (int, error) {
	number, err := c.service.find(ctx, branch, forks)
	return number, c.explain("list the requests of "+c.Project.Path, err)
}

// explain turns a library's error into one line with a remedy.
func (c *Client) explain(doing string, err error) error {
	if err == nil {
		return nil
	}
	host := c.Project.Host()
	status, message := c.service.refusal(err)
	if refused, ok := errors.AsType[statusError](err); ok {
		status, message = refused.status, refused.message
	}
	if status == 0 {
		if failed, ok := errors.AsType[*url.Error](err); ok {
			err = fmt.Errorf("%s: %w", host, failed.Err)
		}
		if _, ok := errors.AsType[*net.OpError](err); ok {
			err = fmt.Errorf("%w; check the connection and try again", err)
		}
		return fmt.Errorf("cannot %s: %w", doing, err)
	}
	remedy := map[int]string{
		http.StatusUnauthorized: "; renew the token",
		http.StatusForbidden:    "; use a token that is allowed to",
		http.StatusNotFound:     "; check the number, and that the token can see the project",
	}[status]
	if status >= http.StatusInternalServerError {
		remedy = "; try again in a while"
	}
	message = strings.Join(strings.Fields(message), " ")
	return fmt.Errorf("cannot %s: %s answered %d %.300s%s", doing, host, status, message, remedy)
}

// allPages gathers a list. Fetch returns one page and the number of the next, or 0.
func allPages[T any](fetch func(page int) (items []T, next int, err error)) ([]T, error) {
	var all []T
	for page := 1; ; {
		items, next, err := fetch(page)
		if all = append(all, items...); err != nil || next <= page {
			return all, err
		}
		page = next
	}
}

// parseHunks reads a forge's diff of one file. One that cannot be read has no hunks, and so takes no comments.
func parseHunks(patch string) []change.Hunk {
	if at := strings.Index(patch, "@@ -"); at >= 0 {
		patch = patch[at:]
	}
	files, _, err := gitdiff.Parse(strings.NewReader("--- f\n+++ f\n" + strings.TrimSuffix(patch, "\n") + "\n"))
	if err != nil || len(files) == 0 {
		return nil
	}
	return hunksOf(files[0])
}

func hunksOf(file *gitdiff.File) (hunks []change.Hunk) {
	for _, fragment := range file.TextFragments {
		hunk := change.Hunk{OldStart: int(fragment.OldPosition), NewStart: int(fragment.NewPosition)}
		for _, l := range fragment.Lines {
			line := change.Line{Op: change.Op(l.Op.String()[0]), Text: strings.TrimSuffix(l.Line, "\n")}
			if line.Op != change.Add {
				line.Old = hunk.OldStart + hunk.OldLines
				hunk.OldLines++
			}
			if line.Op != change.Delete {
				line.New = hunk.NewStart + hunk.NewLines
				hunk.NewLines++
			}
			hunk.Lines = append(hunk.Lines, line)
		}
		hunks = append(hunks, hunk)
	}
	return hunks
}

package forge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/app/export"
	"ripple/internal/data/finding"
	"ripple/internal/data/text"
)

// Submission is what the user adds to the findings: a verdict, and a comment on the whole change.
type Submission = export.Submission

// Post is a review that the user wants on a request.
type Post struct {
	Submission
	Number int
	// Head is the commit whose lines the findings name.
	Head     string
	Findings []finding.Finding
	Replies  []finding.Reply
	Style    export.Style
	// Diffs is ripple's own diff, for a forge that does not tell its.
	Diffs export.Diffs
}

// Plan is what a post would send, given what the request already holds.
type Plan struct {
	Request Request
	// Comments lists what would be written, and Actions what else would be done.
	Comments []Planned
	Actions  []string
	// Notes are what the user should know before agreeing, a sentence each.
	Notes []string
	// Settled lists the ids of the replies that the forge has. Sending adds to it, even if it fails half way.
	Settled []string

	// pendingStays is true if the user has a pending review that a reply would publish, or be lost in.
	pendingStays bool
	// reviewSteps counts the steps that come before the replies.
	reviewSteps int
	client      *Client
	post        Post
	steps       []func(context.Context) error
}

// Planned is one comment of a plan.
type Planned struct{ Where, Body string }

const wholeRequest = "the whole request"

// pending is the state of a review that only its author can see. GitHub and Gitea allow each user one at a time.
const pending = "PENDING"

var errPending = errors.New("you already have a pending review there, and the server allows only one; submit or discard it on the request's page first")

// Plan reads a request, and works out what is left to send. It writes nothing.
func (c *Client) Plan(ctx context.Context, post Post) (*Plan, error) {
	request, err := c.Request(ctx, post.Number)
	if err != nil {
		return nil, err
	}
	if post.Verdict == "" {
		post.Verdict = finding.Comment
	}
	p := &Plan{Request: request, client: c, post: post}
	if !request.Open {
		p.Notes = append(p.Notes, "The request is no longer open.")
	}
	if err = p.checkHead(request.HeadCommit); err == nil {
		err = c.service.plan(ctx, p)
	}
	if p.reviewSteps = len(p.steps); err == nil {
		err = p.planReplies(ctx)
	}
	if err != nil {
		return nil, c.explain("post to "+p.name(), err)
	}
	return p, nil
}

func (p *Plan) name() string { return p.client.Project.Name(p.post.Number) }

// checkHead is needed because a forge takes comments on a commit that is no longer the head.
func (p *Plan) checkHead(head string) error {
	if head == p.post.Head {
		return nil
	}
	return fmt.Errorf("its head has moved from %.7s to %.7s; open the request again and look at what is new", p.post.Head, head)
}

// unposted returns the part of the post whose keys are not among those found on the request.
func (p *Plan) unposted(found map[string]bool) ([]finding.Finding, Submission) {
	findings := slices.DeleteFunc(slices.Clone(p.post.Findings), func(f finding.Finding) bool { return found[f.ID] })
	if n := len(p.post.Findings) - len(findings); n > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("Already there, and not sent again: %s.", text.Count(n, "finding")))
	}
	submission := p.post.Submission
	if found[submission.Key()] {
		submission.Comment = ""
	}
	return findings, submission
}

// wants reports whether a marked body holds only things that the post has too.
func (p *Plan) wants(body string) bool {
	_, keys := export.Unmark(body)
	return len(keys) > 0 && !slices.ContainsFunc(keys, func(key string) bool {
		return key != export.ReviewKey && key != p.post.Key() &&
			!slices.ContainsFunc(p.post.Findings, func(f finding.Finding) bool { return f.ID == key })
	})
}

// keysIn adds the keys of a body's marker to a set.
func keysIn(set map[string]bool, body string) {
	_, keys := export.Unmark(body)
	for _, key := range keys {
		set[key] = true
	}
}

func (p *Plan) show(where, body string) {
	body, _ = export.Unmark(body)
	p.Comments = append(p.Comments, Planned{Where: where, Body: body})
}

func (p *Plan) then(step func(context.Context) error) { p.steps = append(p.steps, step) }

// pause adds the wait that the forge asks for after an earlier write.
func (p *Plan) pause() {
	if gap := p.client.Project.profile().writeGap; gap > 0 && !p.Empty() {
		p.then(func(ctx context.Context) error { return p.client.transport.wait(ctx, gap) })
	}
}

func (p *Plan) noteNoRoom(left []finding.Finding) {
	p.Notes = append(p.Notes, fmt.Sprintf("The draft is too long to include %s outside the diff; a later post sends the rest.", text.Count(len(left), "finding")))
}

// Empty reports whether there is nothing to send.
func (p *Plan) Empty() bool { return len(p.steps) == 0 }

// Preview writes the plan for a terminal.
func (p *Plan) Preview() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s\n", p.name(), text.Line(p.Request.Title))
	for _, comment := range p.Comments {
		fmt.Fprintf(&out, "\nOn %s:\n", text.Line(comment.Where))
		for line := range strings.SplitSeq(comment.Body, "\n") {
			fmt.Fprintln(&out, strings.TrimRight("    "+line, " "))
		}
	}
	out.WriteString("\n")
	for _, line := range slices.Concat(p.Notes, p.Actions) {
		fmt.Fprintln(&out, line)
	}
	if p.Empty() {
		out.WriteString("There is nothing new to send.\n")
	}
	return text.Block(out.String())
}

// Send carries the plan out, and says in a sentence what it did. Since time has passed while the user read
// the plan, it reads the request again first. After a failure, a new plan holds only what is still missing.
func (p *Plan) Send(ctx context.Context) (string, error) {
	now, err := p.client.Plan(ctx, p.post)
	if err != nil {
		return "", fmt.Errorf("%w; nothing was sent, and everything is still saved", err)
	}
	defer func() { p.Settled = now.Settled }()
	switch {
	case now.Empty():
		return "There was nothing new to send to " + p.name() + ".", nil
	case !slices.Equal(now.Comments, p.Comments) || !slices.Equal(now.Actions, p.Actions):
		return "", errors.New("nothing was sent, because the request changed in the meantime; post again to see what is left")
	}
	for _, step := range now.steps {
		err := step(ctx)
		if failed, ok := errors.AsType[threadError](err); ok {
			return "", fmt.Errorf("%w; your draft is kept: post again (nothing is sent twice), or drop it with %s",
				p.client.explain("answer thread "+failed.thread, failed.error), failed.discard)
		} else if err != nil {
			return "", fmt.Errorf("%w; everything is still saved, so post again (nothing is sent twice)", p.client.explain("post to "+p.name(), err))
		}
	}
	done := map[finding.Verdict]string{
		finding.Comment: "Posted the review on", finding.Draft: "Left a draft review on",
		finding.Approve: "Approved", finding.RequestChanges: "Requested changes on",
	}[p.post.Verdict]
	if now.reviewSteps == 0 {
		done = "Answered on"
	}
	return text.Line(strings.TrimSpace(fmt.Sprintf("%s %s. %s", done, p.name(), p.Request.Address))), nil
}

func lineName(path string, first, last int, old bool) string {
	name := export.Where(finding.Finding{File: path, Line: first, EndLine: last})
	if old {
		name += " (before the change)"
	}
	return name
}

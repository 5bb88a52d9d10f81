package forge

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/google/go-github/v93/github"

	"ripple/internal/app/export"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
)

func (g *gitHub) threads(ctx context.Context, r Request) ([]Thread, error) {
	comments, err := g.lineComments(ctx, r.Number)
	if err != nil {
		return nil, err
	}
	var threads []Thread
	threadOf := map[int64]int{}
	for _, c := range comments {
		i, isReply := threadOf[c.GetInReplyTo()]
		if !isReply || c.InReplyTo == nil {
			i, threads = len(threads), append(threads, gitHubThread(r.Number, c))
		}
		threadOf[c.GetID()] = i
		threads[i].Comments = append(threads[i].Comments, newComment(c.GetUser().GetLogin(), c.GetBody(), c.GetCreatedAt().Time))
	}
	remarks, err := g.remarks(ctx, r.Number)
	if threads = append(threads, threadsOf(remarks)...); err != nil || len(comments) == 0 {
		return threads, err
	}
	states, err := g.threadStates(ctx, r.Number)
	if err != nil {
		return threads, StateError{err}
	}
	for _, state := range states {
		for _, first := range state.Comments.Nodes {
			id, _ := strconv.ParseInt(first.FullDatabaseID.String(), 10, 64)
			if i, ok := threadOf[id]; ok {
				state.applyTo(&threads[i])
			}
		}
	}
	return threads, nil
}

func gitHubThread(number int, c *github.PullRequestComment) Thread {
	t := Thread{ID: threadID(number, "line", c.GetID()), File: c.GetPath(), Side: change.New, first: c.GetID()}
	if c.GetSide() == "LEFT" {
		t.Side = change.Old
	}
	if c.GetSubjectType() == "file" {
		return t
	}
	t.Line, t.EndLine, t.Outdated = c.GetLine(), c.GetLine(), c.Line == nil
	if c.GetStartLine() > 0 && cmp.Or(c.GetStartSide(), c.GetSide()) == c.GetSide() {
		t.Line = min(c.GetStartLine(), t.EndLine)
	}
	return t
}

// remarks returns the conversation and the reviews' own words.
func (g *gitHub) remarks(ctx context.Context, number int) ([]remark, error) {
	reviews, err := g.reviews(ctx, number)
	if err != nil {
		return nil, err
	}
	talk, err := gitHubPages(func(page github.ListOptions) ([]*github.IssueComment, *github.Response, error) {
		return g.api.Issues.ListComments(ctx, g.owner, g.repo, number, &github.IssueListCommentsOptions{ListOptions: page})
	})
	var remarks []remark
	for _, r := range reviews {
		if r.GetBody() != "" && r.GetState() != pending {
			remarks = append(remarks, remark{threadID(number, "review", r.GetID()), newComment(r.GetUser().GetLogin(), r.GetBody(), r.GetSubmittedAt().Time)})
		}
	}
	for _, c := range talk {
		remarks = append(remarks, remark{threadID(number, "comment", c.GetID()), newComment(c.GetUser().GetLogin(), c.GetBody(), c.GetCreatedAt().Time)})
	}
	return remarks, err
}

// threadState is what only GraphQL tells of a thread. Its first comment joins it to what REST tells.
type threadState struct {
	ID                                       string
	IsResolved, IsOutdated, ViewerCanResolve bool
	Comments                                 struct {
		Nodes []struct{ FullDatabaseID json.Number }
	}
}

func (s threadState) applyTo(t *Thread) {
	t.own, t.Resolved = s.ID, s.IsResolved
	if s.IsOutdated {
		t.Line, t.EndLine, t.Outdated = 0, 0, true
	}
	if !s.ViewerCanResolve && !s.IsResolved {
		t.CannotResolve = "GitHub lets only the request's author and those with write access resolve it"
	}
}

const threadStatesQuery = `query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { reviewThreads(first: 100, after: $after) {
    pageInfo { hasNextPage endCursor }
    nodes { id isResolved isOutdated viewerCanResolve comments(first: 1) { nodes { fullDatabaseId } } }
  } } }
}`

func (g *gitHub) threadStates(ctx context.Context, number int) (states []threadState, err error) {
	variables := map[string]any{"owner": g.owner, "name": g.repo, "number": number}
	for {
		var data struct {
			Repository struct {
				PullRequest struct {
					ReviewThreads struct {
						PageInfo struct {
							HasNextPage bool
							EndCursor   string
						}
						Nodes []threadState
					}
				}
			}
		}
		if err := g.query(ctx, threadStatesQuery, variables, &data); err != nil {
			return nil, err
		}
		page := data.Repository.PullRequest.ReviewThreads
		if states = append(states, page.Nodes...); !page.PageInfo.HasNextPage || variables["after"] == page.PageInfo.EndCursor {
			return states, nil
		}
		variables["after"] = page.PageInfo.EndCursor
	}
}

// query calls GraphQL, whose refusals come with status 200.
func (g *gitHub) query(ctx context.Context, query string, variables map[string]any, data any) error {
	answer := struct {
		Data   any
		Errors []struct{ Type, Message string }
	}{Data: data}
	err := g.graphQL.post(ctx, "", map[string]any{"query": query, "variables": variables}, &answer)
	switch {
	case err != nil || len(answer.Errors) == 0:
		return err
	case answer.Errors[0].Type == "FORBIDDEN":
		return fmt.Errorf("GitHub refused (%.300s); use a token that is allowed to, which for an app or a job means `contents: write`", answer.Errors[0].Message)
	}
	return fmt.Errorf("GitHub refused (%.300s)", answer.Errors[0].Message)
}

// reply uses REST, which refuses while the user has a pending review. GraphQL would put the reply into that review.
func (g *gitHub) reply(ctx context.Context, r Request, t Thread, draft finding.Reply) error {
	if t.File == "" {
		return g.rest.post(ctx, fmt.Sprintf("issues/%d/comments", r.Number), message{export.Reply(draft, t.opening())}, nil)
	}
	return g.rest.post(ctx, fmt.Sprintf("pulls/%d/comments/%d/replies", r.Number, t.first), message{export.Reply(draft, "")}, nil)
}

// message is the body of a call that writes a comment.
type message struct {
	Body string `json:"body"`
}

func (g *gitHub) resolve(ctx context.Context, _ Request, t Thread) error {
	if t.own == "" {
		return errors.New("GitHub's GraphQL API did not list it; `ripple threads` says why")
	}
	const mutation = `mutation($id: ID!) { resolveReviewThread(input: {threadId: $id}) { thread { isResolved } } }`
	return g.query(ctx, mutation, map[string]any{"id": t.own}, nil)
}

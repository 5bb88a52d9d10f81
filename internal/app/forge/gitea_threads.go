package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"ripple/internal/app/export"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
)

type giteaComment struct {
	ID         int64
	User       giteaUser
	Resolver   *giteaUser
	Body, Path string
	Created    time.Time `json:"created_at"`
	NewLine    int       `json:"position"`
	OldLine    int       `json:"original_position"`
	// Hunk ends with the commented line. It is empty for a line outside the diff, and for an old line of a renamed file.
	Hunk string `json:"diff_hunk"`

	// head is the commit of its review.
	head string
}

// lineComments returns the comments of some reviews, oldest first. Gitea lists them in no other way.
func (g *gitea) lineComments(ctx context.Context, number int, reviews ...giteaReview) ([]giteaComment, error) {
	var all []giteaComment
	for _, review := range reviews {
		if review.Comments == 0 {
			continue
		}
		var comments []giteaComment
		if err := g.repo.get(ctx, fmt.Sprintf("pulls/%d/reviews/%d/comments", number, review.ID), &comments); err != nil {
			return nil, err
		}
		for _, c := range comments {
			c.head = review.Commit
			all = append(all, c)
		}
	}
	slices.SortFunc(all, func(a, b giteaComment) int { return cmp.Compare(a.ID, b.ID) })
	return all, nil
}

func published(reviews []giteaReview) []giteaReview {
	return slices.DeleteFunc(slices.Clone(reviews), func(r giteaReview) bool { return r.State == pending })
}

func (g *gitea) threads(ctx context.Context, r Request) ([]Thread, error) {
	reviews, err := g.reviews(ctx, r.Number)
	if err != nil {
		return nil, err
	}
	comments, err := g.lineComments(ctx, r.Number, published(reviews)...)
	if err != nil {
		return nil, err
	}
	threads := giteaThreads(r, comments)
	if len(threads) > 0 && !g.canResolve(ctx) {
		for i := range threads {
			threads[i].CannotResolve = "this server's API cannot do that, as Gitea's can from 1.26 on; use the request's page"
		}
	}
	var talk []giteaComment
	err = g.repo.get(ctx, fmt.Sprintf("issues/%d/comments", r.Number), &talk) // this list has no pages
	var remarks []remark
	for _, review := range published(reviews) {
		if review.Body != "" {
			remarks = append(remarks, remark{threadID(r.Number, "review", review.ID), newComment(review.User.Login, review.Body, review.Submitted)})
		}
	}
	for _, c := range talk {
		remarks = append(remarks, remark{threadID(r.Number, "comment", c.ID), newComment(c.User.Login, c.Body, c.Created)})
	}
	return append(threads, threadsOf(remarks)...), err
}

// giteaThreads groups comments. To Gitea a thread is a path and a line's number, but after a push that number may
// be other code's, so the line's text must be the same too. A reply that ripple posted names its thread.
func giteaThreads(r Request, comments []giteaComment) (threads []Thread) {
	type place struct {
		path, code string
		old, new   int
	}
	byPlace, byID := map[place]int{}, map[string]int{}
	for _, c := range comments {
		comment, lines := newComment(c.User.Login, c.Body, c.Created), c.lines()
		at := place{path: c.Path, old: c.OldLine, new: c.NewLine, code: "unknown, at " + c.head}
		if len(lines) > 0 {
			at.code = lines[len(lines)-1]
		}
		i, found := byID[comment.answers]
		if !found {
			i, found = byPlace[at]
		}
		if !found {
			line := cmp.Or(c.OldLine, c.NewLine)
			t := Thread{ID: threadID(r.Number, "line", c.ID), File: c.Path, Line: line, EndLine: line, Side: c.side(), Resolved: c.Resolver != nil, first: c.ID}
			if c.head != r.HeadCommit {
				t.Earlier = &Earlier{Lines: lines}
			}
			i, threads = len(threads), append(threads, t)
			byPlace[at], byID[t.ID] = i, i
		}
		threads[i].add(comment)
	}
	return threads
}

func (c giteaComment) side() change.Side {
	if c.OldLine > 0 {
		return change.Old
	}
	return change.New
}

// lines returns the hunk's lines that are on the comment's side.
func (c giteaComment) lines() (lines []string) {
	own := map[change.Side]byte{change.Old: '-', change.New: '+'}[c.side()]
	for line := range strings.Lines(c.Hunk) {
		if line[0] == own || line[0] == ' ' {
			lines = append(lines, strings.TrimRight(line[1:], "\r\n"))
		}
	}
	return lines
}

// canResolve goes by the server's version. Forgejo's ends in the Gitea that it matches, as in "11.0.1+gitea-1.22.0".
// In doubt the call is worth a try.
func (g *gitea) canResolve(ctx context.Context) bool {
	var server struct{ Version string }
	var major, minor int
	err := g.site.get(ctx, "version", &server)
	if _, matched, isForgejo := strings.Cut(server.Version, "+gitea-"); isForgejo {
		server.Version = matched
	}
	_, unreadable := fmt.Sscanf(server.Version, "%d.%d", &major, &minor)
	return err != nil || unreadable != nil || major > 1 || minor >= 26
}

// reply falls back, on a server that has no call for it, on a review with one comment at the thread's path and line.
func (g *gitea) reply(ctx context.Context, r Request, t Thread, draft finding.Reply) error {
	if t.File == "" {
		return g.repo.post(ctx, fmt.Sprintf("issues/%d/comments", r.Number), message{export.Reply(draft, t.opening())}, nil)
	}
	err := g.repo.post(ctx, fmt.Sprintf("pulls/%d/comments/%d/replies", r.Number, t.first), message{export.Reply(draft, "")}, nil)
	if refused, _ := errors.AsType[statusError](err); refused.status != http.StatusNotFound && refused.status != http.StatusMethodNotAllowed {
		return err
	}
	comment := export.GiteaComment{Path: t.File, Body: export.Reply(draft, "")}
	if t.Earlier != nil { // the page may hide the thread as outdated, or show it beside other code
		comment.Body = export.Reply(draft, t.opening())
	}
	if t.Side == change.Old {
		comment.OldLine = t.Line
	} else {
		comment.NewLine = t.Line
	}
	return g.send(ctx, r.Number, export.GiteaReview{CommitID: r.HeadCommit, Event: export.GiteaEvent(finding.Comment), Comments: []export.GiteaComment{comment}})
}

func (g *gitea) resolve(ctx context.Context, _ Request, t Thread) error {
	return g.repo.post(ctx, fmt.Sprintf("pulls/comments/%d/resolve", t.first), nil, nil)
}

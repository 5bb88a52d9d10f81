package forge

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ripple/internal/data/finding"
)

// planReplies adds the drafted replies, and then the threads to resolve. They come after the review, since a forge
// would put a reply into a pending one, and so that one refusal to resolve holds nothing else up.
func (p *Plan) planReplies(ctx context.Context) error {
	if len(p.post.Replies) == 0 {
		return nil
	}
	if p.post.Verdict == finding.Draft {
		p.Notes = append(p.Notes, "Your replies stay saved here until you post without --draft.")
		return nil
	}
	threads, err := p.client.service.threads(ctx, p.Request)
	if _, partial := errors.AsType[StateError](err); err != nil && !partial {
		return err
	}
	for _, resolve := range []bool{false, true} {
		for _, draft := range p.post.Replies {
			if draft.Resolve != resolve {
				continue
			}
			if err := p.planReply(draft, threads); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Plan) planReply(draft finding.Reply, threads []Thread) error {
	discard := fmt.Sprintf("`ripple reply %s --discard`", draft.Thread)
	if draft.Resolve {
		discard = fmt.Sprintf("`ripple resolve %s --discard`", draft.Thread)
	}
	i := slices.IndexFunc(threads, func(t Thread) bool { return t.ID == draft.Thread })
	if i < 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("Thread %s is gone. `ripple threads` shows your draft, and %s drops it.", draft.Thread, discard))
		return nil
	}
	t, service := threads[i], p.client.service
	isThere := slices.ContainsFunc(t.Comments, func(c Comment) bool { return c.reply == draft.ID })
	var send func(context.Context) error
	switch {
	case isThere, draft.Resolve && t.Resolved:
		p.Settled = append(p.Settled, draft.ID)
		return nil
	case draft.Resolve && t.CannotResolve != "":
		p.Notes = append(p.Notes, fmt.Sprintf("Thread %s stays open: %s. %s drops your draft.", t.ID, t.CannotResolve, discard))
		return nil
	case draft.Resolve:
		p.Actions = append(p.Actions, "Resolve "+t.name()+".")
		send = func(ctx context.Context) error { return service.resolve(ctx, p.Request, t) }
	case p.pendingStays:
		return errPending
	default:
		p.show(t.name()+", as a reply", draft.Text)
		send = func(ctx context.Context) error { return service.reply(ctx, p.Request, t, draft) }
	}
	p.pause()
	p.then(func(ctx context.Context) error {
		if err := send(ctx); err != nil {
			return threadError{err, t.ID, discard}
		}
		p.Settled = append(p.Settled, draft.ID)
		return nil
	})
	return nil
}

// threadError is a failure to reply to a thread or to resolve it.
type threadError struct {
	error
	thread, discard string
}

func (t Thread) name() string {
	if t.File == "" {
		return "thread " + t.ID
	}
	if t.Earlier != nil {
		return fmt.Sprintf("thread %s in %s", t.ID, t.File)
	}
	return fmt.Sprintf("thread %s at %s", t.ID, lineName(t.File, t.Line, t.EndLine, false))
}

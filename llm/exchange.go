package llm

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"ripple/llm/internal/cache"
	"ripple/llm/internal/chat"
	"ripple/llm/internal/prompt"
	"ripple/llm/tokens"
)

// exchange is one conversation with the model: a prompt, any rounds of tool calls, one repair at most, and an answer.
type exchange struct {
	*run
	model   *model
	emit    func(Event)
	request chat.Request
	// key names all that has been said, but for a repair, whose outcome stands in for the reply that failed.
	key string
	// accept says what is wrong with an answer, if anything.
	accept func(text string) error
	starts []int

	rounds, toolRoom int
	repaired         bool
}

// cachedReply is a reply in the cache.
type cachedReply struct {
	Message chat.Message
	// Starts holds the line of each hunk when the reply was given.
	Starts []int
}

// shift returns how far a line that the reply names has moved since: as far as the nearest hunk of its file.
func (c cachedReply) shift(now prompt.Batch, path string, line int) (shift int) {
	nearest := math.MaxInt
	for i, unit := range now.Units[:min(len(now.Units), len(c.Starts))] {
		then := c.Starts[i]
		if distance := max(then-line, line-then-unit.Hunk.NewLines, 0); unit.File.Path == path && distance < nearest {
			nearest, shift = distance, unit.Hunk.NewStart-then
		}
	}
	return shift
}

func (r *run) newExchange(m *model, p prompt.Prompt, schema string, accept func(string) error) *exchange {
	t := &exchange{
		run: r, model: m, emit: r.about(p.Batch), accept: accept, toolRoom: toolBudget(r.settings),
		request: chat.Request{System: p.System, Messages: []chat.Message{{Role: chat.User, Text: p.User}}},
		key:     cache.Key(m.target.Provider, m.target.Model, m.target.Address, p.Fingerprint),
	}
	if schema != "" {
		t.request.Schema = json.RawMessage(schema)
	}
	for _, unit := range p.Units {
		t.starts = append(t.starts, unit.Hunk.NewStart)
	}
	return t
}

// answer runs the exchange.
func (t *exchange) answer(ctx context.Context) (cachedReply, error) {
	for {
		reply, cached := t.fromCache()
		var err error
		if !cached {
			reply.Starts = t.starts
			reply.Message, err = t.send(ctx)
		}
		wantsTools := len(reply.Message.Calls) > 0 && len(t.request.Tools) > 0 && !t.request.Final
		if err == nil && !wantsTools {
			err = t.check(reply.Message.Text)
		}
		if err != nil {
			if !t.repair(reply.Message, err) {
				return cachedReply{}, err
			}
			continue
		}
		if data, err := json.Marshal(reply); err == nil && !cached {
			t.answers.Put(t.key, data)
		}
		if !wantsTools {
			return reply, nil
		}
		t.useTools(ctx, reply.Message)
	}
}

func (t *exchange) fromCache() (reply cachedReply, ok bool) {
	data, ok := t.answers.Get(t.key)
	if !ok || t.job.Fresh || t.repaired || json.Unmarshal(data, &reply) != nil {
		return cachedReply{}, false
	}
	t.emit(Event{Kind: Text, Text: reply.Message.Text})
	t.emit(Event{Kind: Spent, Usage: Usage{Cached: 1}})
	return reply, true
}

// send makes one request, within the limit on parallel ones and with the waits that the provider asks for.
func (t *exchange) send(ctx context.Context) (chat.Message, error) {
	select {
	case t.model.slots <- struct{}{}:
		defer func() { <-t.model.slots }()
	case <-ctx.Done():
		return chat.Message{}, ctx.Err()
	}
	if err := t.stopped(); err != nil {
		return chat.Message{}, err
	}
	var reply chat.Reply
	err := chat.Retry(ctx, func(why string) { t.emit(Event{Kind: Retry, Text: why}) }, func() (err error) {
		reply, err = t.model.Send(ctx, t.request, func(piece string) { t.emit(Event{Kind: Text, Text: piece}) })
		for _, notice := range reply.Notices {
			t.events.emit(Event{Kind: Warning, Text: notice, Lasting: true})
		}
		if err == nil || reply.Usage.Input > 0 {
			t.emit(Event{Kind: Spent, Usage: t.usage(reply)})
		}
		return err
	})
	if chat.KindOf(err) == chat.Fatal {
		t.stop(err)
	}
	reply.Text = t.files.WithoutKeys(reply.Text)
	return reply.Message, err
}

// usage returns the provider's count, or else our own.
func (t *exchange) usage(reply chat.Reply) Usage {
	used := reply.Usage
	used.Requests = 1
	if used.Input+used.Output == 0 {
		used.Input, used.Output, used.Estimated = tokens.Count(t.request.System), tokens.Count(reply.Text), true
		for _, m := range t.request.Messages {
			used.Input += tokens.Count(m.Text)
		}
	}
	return used
}

func (t *exchange) check(text string) error {
	if err := t.accept(text); err != nil {
		return &chat.Fault{Kind: chat.Malformed, Cause: fmt.Sprintf("the model's reply is malformed: %v", err), Remedy: "try again, or name a more capable model"}
	}
	return nil
}

// repair readies the one second try that a broken reply gets, and reports whether there is to be one.
func (t *exchange) repair(reply chat.Message, err error) bool {
	const mostEchoed = 4000 // bytes of the bad reply; it may be a model that repeats itself without end
	kind := chat.KindOf(err)
	if t.repaired || t.stopped() != nil || kind != chat.Dropped && kind != chat.CutOff && kind != chat.Malformed {
		return false
	}
	if t.repaired = true; kind != chat.Dropped {
		t.faults.Add(1)
	}
	cause, _, _ := strings.Cut(err.Error(), "; ")
	t.emit(Event{Kind: Retry, Text: cause + "; asking once more"})
	switch {
	case kind == chat.CutOff:
		t.demandAnswer("Keep the answer short: an earlier one was cut off.")
	case kind == chat.Malformed && strings.TrimSpace(reply.Text) != "" && len(reply.Text) <= mostEchoed:
		t.request.Messages = append(t.request.Messages, chat.Message{Role: chat.Assistant, Text: reply.Text})
		fallthrough
	case kind == chat.Malformed:
		t.demandAnswer("Answer now, exactly in the form that was asked for: " + cause + ".")
	}
	return true
}

// demandAnswer asks for the answer, with no more tools. It never sends two user messages in a row, which some templates refuse.
func (t *exchange) demandAnswer(words string) {
	t.request.Final = true
	if last := &t.request.Messages[len(t.request.Messages)-1]; last.Role != chat.Assistant {
		last.Text += "\n\n" + words
		return
	}
	t.request.Messages = append(t.request.Messages, chat.Message{Role: chat.User, Text: words})
}

// Package event describes events, topics and jobs that go by a name, from both ends: the code that listens, and the code that sends.
//
// Either end can be renamed under the other, so each declares in a namespace of its own and uses that of the other.
// The other end may lie outside the repository, so no loss is more than a warning.
package event

import (
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
)

var (
	// Heard holds the names that something listens for. A link runs its listener.
	Heard = &link.Namespace{
		Name: "event", Lost: "nothing listens for the event %q now, but it is still sent here", Doubt: "a library or another program may listen",
	}
	// Sent holds the names that something sends.
	Sent = &link.Namespace{
		Name: "sent event", Passive: true, Inert: true,
		Lost: "nothing sends the event %q now, but this still listens for it", Doubt: "a library or another program may send it",
	}
)

var (
	listeners = []link.Rule{
		{Call: "on once $on addListener addEventListener subscribe listen process Worker HandleFunc", If: isListening, Finds: listener},
		{Decorator: "on OnEvent SubscribeMessage EventPattern MessagePattern Process KafkaListener RabbitListener JmsListener", Finds: marked},
		{Decorator: "task shared_task", If: isNamedTask, Finds: marked},
		{Decorator: "Processor", On: facts.Type, Finds: marked},
	}
	senders = []link.Rule{
		{Call: "emit emitAsync emitWithAck $emit publish trigger instrument CustomEvent send_task convertAndSend Queue NewTask", Finds: sender},
		{Call: "add send", If: isOnQueue, Finds: sender},
	}
)

// Framework holds the rows.
var Framework = &link.Framework{
	Declares: slices.Concat(as(Heard, listeners), as(Sent, senders)),
	Uses:     slices.Concat(as(Sent, listeners), as(Heard, senders)),
}

func as(in *link.Namespace, rules []link.Rule) []link.Rule {
	rules = slices.Clone(rules)
	for i := range rules {
		rules[i].As, rules[i].Unsure = in, link.Always
		if finds := rules[i].Finds; in == Sent { // as a use, a listener names nothing
			rules[i].Finds = func(m link.Match) []link.Found {
				found := finds(m)
				for i := range found {
					found[i].Runs = nil
				}
				return found
			}
		}
	}
	return rules
}

// common lists the events of browsers, streams, sockets and components, which many unrelated objects have.
const common link.Words = "error data end close open ready message connect connection disconnect change input click submit focus blur load " +
	"unload resize scroll select update finish finished drain exit start stop cancel abort timeout keydown keyup keypress mousedown mouseup " +
	"mousemove mouseenter mouseleave destroy save delete remove add reset done progress request response"

func named(name string) []link.Found {
	if common.Has(name) || strings.ContainsAny(name, " "+eval.Hole) || strings.HasPrefix(name, "/") {
		return nil
	}
	return []link.Found{{Text: name}}
}

func isListening(m link.Match) bool { return len(m.Args()) > 1 }

func listener(m link.Match) []link.Found {
	found := named(link.Arg(0, "")(m))
	for i := range found {
		found[i].Runs = link.HandlersFrom(1)(m)
	}
	return found
}

func isNamedTask(m link.Match) bool { return link.Keyword("name")(m) != "" }

func marked(m link.Match) []link.Found {
	return named(link.Arg(0, "name topics queues destination value")(m))
}

// sender leaves out what a Vue component emits, which is for its parent alone.
func sender(m link.Match) []link.Found {
	isOwn := m.Receiver().ID == 0 || m.Receiver().Expr().Op == facts.OpSelf
	if isOwn && m.Def.Unit.Source.Hosted() && strings.HasSuffix(m.Word, "emit") {
		return nil
	}
	return named(link.Arg(0, "name")(m))
}

func isOnQueue(m link.Match) bool {
	on := strings.ToLower(m.Receiver().Name())
	return strings.HasSuffix(on, "queue") || strings.Contains(on, "kafka") || on == "producer"
}

// Package grpc describes the methods of a gRPC service, by the generated base that their class builds on,
// and the clients that call them, in any language.
package grpc

import (
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
	"ripple/graph/internal/prefilter"
)

// Method holds the implementations of RPCs, as CartService.GetCart. Each language spells the method in its own case.
var Method = &link.Namespace{
	Name: "RPC", BetweenServices: true, Normalise: link.Loosely, Doubt: "generated code was matched by its names",
	Lost: "nothing implements the RPC %q any more, but it is still called here",
	Spellings: func(name string) []string {
		return append(link.AnyCase(name), link.Pascal(link.LastPart(name))+"Async")
	},
}

const bases link.Words = "Unimplemented*Server *Servicer *ImplBase"

// Framework holds the rows.
var Framework = &link.Framework{
	Declares: []link.Rule{
		{Define: "*", Extends: bases, If: isPublic, As: link.Handler, Name: link.FullName},
		{Define: "*", Holds: "grpc Grpc tonic pb", If: isImplementation, As: Method, Name: implemented},
		{Call: "addService", As: Method, Finds: added},
	},
	Uses: []link.Rule{
		{Call: "*", If: isOnClient, As: Method, Finds: called},
	},
}

func isPublic(m link.Match) bool { return m.Def.Is(facts.Exported) && !strings.HasPrefix(m.Word, "_") }

var (
	generatedBase = regexp.MustCompile(`^(?:Unimplemented(\w+)Server|(\w+?)(?:Servicer|(?:Coroutine)?ImplBase)|(\w+Service)Base)$`)
	generatedFile = regexp.MustCompile(`\.pb\.|_pb2|_pb\.|Grpc\.\w+$`)
	// clientType matches NewCartServiceClient, CartServiceStub and CartServiceBlockingStub, and clientValue what holds one.
	clientType  = regexp.MustCompile(`\b(?:New)?([A-Z]\w*?)(?:Blocking|Future|Coroutine)?(?:Client|Stub)\b`)
	clientValue = regexp.MustCompile(`(?i)client|stub|service|svc`)
	libraries   = regexp.MustCompile(`[Gg]rpc|pb2|pb\b|connectrpc|tonic`)
)

func isImplementation(m link.Match) bool {
	return m.Def.Kind() == facts.Function && m.Class().Ok() && isPublic(m) && !generatedFile.MatchString(m.Path())
}

func implemented(m link.Match) string {
	class := m.Class()
	for _, id := range class.Unit.ExprList(class.Decl().Supers) {
		if parts := generatedBase.FindStringSubmatch(class.Site(id).Head().Name()); parts != nil {
			return strings.Join(parts[1:], "") + "." + m.Word
		}
	}
	return ""
}

// added reads Node's server.addService(shop.CartService.service, {getCart}).
func added(m link.Match) (found []link.Found) {
	args := m.Args()
	if len(args) != 2 || args[0].Name() != "service" {
		return nil
	}
	for _, item := range m.Items(args[1]) {
		if runs := m.Handlers(item.X()); item.Expr().Op == facts.OpPair && len(runs) > 0 {
			found = append(found, link.Found{Text: args[0].X().Name() + "." + item.Name(), Site: item, Runs: runs})
		}
	}
	return found
}

type servicesKey struct{ file *eval.File }

// services lists those whose clients a file names, if it is written by hand and names gRPC too.
func services(m link.Match) []string {
	return eval.Memo(m.World, servicesKey{m.Def.Unit.Source}, func() (names []string) {
		content := m.Content()
		if generatedFile.MatchString(m.Path()) || len(prefilter.Of(libraries).FindInLines(content)) == 0 {
			return nil
		}
		for _, at := range prefilter.Of(clientType).FindInLines(content) {
			if name := string(content[at[2]:at[3]]); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		return names
	})
}

func isOnClient(m link.Match) bool {
	on := m.Receiver()
	return on.ID != 0 && prefilter.Of(clientValue).MatchString(on.Name()) && len(services(m)) > 0
}

// called reads stub.GetCart(…) as a call of the service whose client it is, or else of any that the file has a client for.
func called(m link.Match) (found []link.Found) {
	candidates := services(m)
	for _, made := range []eval.Site{m.Receiver(), m.Held(m.Receiver())} {
		if parts := clientType.FindStringSubmatch(made.Name()); parts != nil && made.Expr().IsCall() {
			candidates = parts[1:]
		}
	}
	for _, service := range candidates {
		found = append(found, link.Found{Text: service + "." + strings.TrimSuffix(m.Word, "Async"), Unsure: true})
	}
	return found
}

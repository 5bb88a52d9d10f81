// Package trpc describes tRPC's procedures, which a client reaches through a proxy and a computed type.
package trpc

import (
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
	"ripple/internal/data/impact"
)

// Procedure holds names such as carts.list, by the router's own name and the procedure's key.
var Procedure = &link.Namespace{
	Name: "procedure", EntryKind: impact.Route, Normalise: link.Loosely,
	Spellings: func(name string) []string { return []string{link.LastPart(name)} },
}

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"TypeScript"},
	When:      "trpc",
	// const cartsRouter = router({ list: procedure.query(…) })
	Declares: []link.Rule{{Call: routers, As: Procedure, Finds: procedures}},
	// trpc.carts.list.useQuery()
	Uses: []link.Rule{{Call: hooks, As: Procedure, Finds: called}},
}

const routers link.Words = "router createTRPCRouter createRouter"

const hooks link.Words = "useQuery useSuspenseQuery useInfiniteQuery useMutation useSubscription query mutate queryOptions mutationOptions " +
	"infiniteQueryOptions invalidate prefetch fetch"

func procedures(m link.Match) (found []link.Found) {
	if len(m.Args()) != 1 {
		return nil
	}
	return proceduresIn(m, strings.TrimSuffix(m.Def.Name(), "Router"), m.Args()[0], 0)
}

// proceduresIn reads the keys of a router. A plain object among them is a router too: router({ settings: { update: … } }).
func proceduresIn(m link.Match, router string, object eval.Site, depth int) (found []link.Found) {
	const maxDepth = 8
	for _, pair := range m.Items(object) {
		switch {
		case pair.Expr().Op != facts.OpPair || depth > maxDepth || routers.Has(m.MadeWith(pair.X()).Name()):
		case len(m.Items(pair.X())) > 0:
			found = append(found, proceduresIn(m, pair.Name(), pair.X(), depth+1)...)
		default:
			found = append(found, link.Found{Text: router + "." + pair.Name(), Site: pair, Runs: m.Handlers(pair.X())})
		}
	}
	return found
}

func called(m link.Match) []link.Found {
	procedure := m.Receiver()
	if procedure.Expr().Op != facts.OpMember || procedure.X().Expr().Op != facts.OpMember {
		return nil
	}
	return []link.Found{{Text: procedure.X().Name() + "." + procedure.Name(), Site: procedure}}
}

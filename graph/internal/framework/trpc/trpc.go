// Package trpc describes tRPC's procedures, which a client reaches through a proxy and a computed type.
package trpc

import (
	"strings"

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
	Declares: []link.Rule{{Call: "router createTRPCRouter createRouter", As: Procedure, Finds: procedures}},
	// trpc.carts.list.useQuery()
	Uses: []link.Rule{{Call: hooks, As: Procedure, Finds: called}},
}

const hooks link.Words = "useQuery useSuspenseQuery useInfiniteQuery useMutation useSubscription query mutate queryOptions mutationOptions " +
	"infiniteQueryOptions invalidate prefetch fetch"

func procedures(m link.Match) (found []link.Found) {
	if len(m.Args()) != 1 {
		return nil
	}
	router := strings.TrimSuffix(m.Def.Name(), "Router")
	for _, pair := range m.Items(m.Args()[0]) {
		if pair.Expr().Op != facts.OpPair {
			continue
		}
		if made := m.MadeWith(pair.X()); !link.Words("router createTRPCRouter createRouter").Has(made.Name()) {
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

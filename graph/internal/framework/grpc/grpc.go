// Package grpc describes the methods of a gRPC service, by the generated base that their class builds on.
package grpc

import (
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
)

// Framework holds the rows.
var Framework = &link.Framework{
	Declares: []link.Rule{
		{Define: "*", Extends: "Unimplemented*Server *Servicer *ImplBase", If: isPublic, As: link.Handler, Name: link.FullName},
	},
}

func isPublic(m link.Match) bool { return m.Def.Is(facts.Exported) && !strings.HasPrefix(m.Word, "_") }

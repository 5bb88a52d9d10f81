// Package protobuf describes the RPCs and fields of .proto files, and the code that uses them through generated stubs.
package protobuf

import (
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/idl"
	"ripple/graph/internal/link"
	"ripple/graph/internal/mention"
)

// The namespaces, with names such as CartService.GetCart and Money.currency_code. A use may lack the first part.
var (
	RPC   = &link.Namespace{Name: "RPC", Passive: true, BetweenServices: true, Matches: matches, Spellings: spellings("", "Async"), Replaces: isCopy, Doubt: doubt}
	Field = &link.Namespace{Name: "message field", Passive: true, BetweenServices: true, Matches: matches, Spellings: spellings("Get get set has add addAll", "List"), Replaces: isCopy, Doubt: doubt}
)

const doubt = "generated code was matched by its names"

var protoFile = regexp.MustCompile(`\.proto$`)

// Framework holds the rows.
var Framework = &link.Framework{
	Declares: []link.Rule{
		{Text: true, File: protoFile, As: RPC, Finds: declared("service")},
		{Text: true, File: protoFile, As: Field, Finds: declared("message")},
	},
	Uses: []link.Rule{
		{Call: "*", If: usesStubs, As: RPC, Finds: call},
		{Define: "*", If: usesStubs, As: RPC, Finds: implementation},
		{Call: "*", Read: "*", Field: "*", If: usesStubs, As: Field, Finds: fields},
	},
}

func declared(kind string) func(link.Match) []link.Found {
	return func(m link.Match) (found []link.Found) {
		items, ok := idl.Protobuf(m.Content())
		if !ok {
			return []link.Found{{Text: link.Unreadable}}
		}
		for _, item := range items {
			if item.Kind == kind && item.Member != "" {
				found = append(found, link.Found{Text: item.Block + "." + item.Member, Pos: item.Pos})
			}
		}
		return found
	}
}

// matches compares from the end, without case and underscores. A use is in that form already.
func matches(declared, used string) bool {
	i := len(declared) - 1
	for j := len(used) - 1; j >= 0; i, j = i-1, j-1 {
		for i >= 0 && declared[i] == '_' {
			i--
		}
		if i < 0 || declared[i]|0x20 != used[j]|0x20 {
			return false
		}
	}
	return i < 0 || declared[i] == '.'
}

func spellings(prefixes, suffix string) func(string) []string {
	return func(name string) []string {
		all, pascal := link.AnyCase(name), link.Pascal(link.LastPart(name))
		for prefix := range strings.FieldsSeq(prefixes) {
			all = append(all, prefix+pascal, prefix+pascal+suffix)
		}
		return append(all, pascal+suffix, link.Uncapitalise(pascal)+suffix)
	}
}

// isCopy is false for a service's own copy of a shared file: the service now disagrees with the others.
func isCopy(gone, other, _ string) bool { return gone == other }

type (
	protosKey struct{}
	stubsKey  struct{ unit *eval.Unit }
)

var (
	generated = regexp.MustCompile(`\.pb\.|_pb2|_pb\.|/generated/|/gen/`)
	stubs     = regexp.MustCompile(`[Gg]rpc|[Pp]roto(?:[^ct]|$)|pb2|pb\b|connectrpc|tonic`)
)

// usesStubs reports whether the file is written by hand, in a repository with .proto files, and names their libraries.
func usesStubs(m link.Match) bool {
	hasProtos := eval.Memo(m.World, protosKey{}, func() bool {
		for _, entry := range m.Entries() {
			if strings.HasSuffix(entry.Path, ".proto") {
				return true
			}
		}
		return false
	})
	return hasProtos && eval.Memo(m.World, stubsKey{m.Def.Unit}, func() bool { return !generated.MatchString(m.Path()) && stubs.Match(m.Content()) })
}

var client = regexp.MustCompile(`(?i)client|stub|service|svc`)

// call reads stub.GetCart(…).
func call(m link.Match) []link.Found {
	on := m.Receiver()
	if on.ID == 0 || !client.MatchString(on.Name()) && !client.MatchString(m.Held(on).Name()) {
		return nil
	}
	return []link.Found{{Text: link.Loosely(strings.TrimSuffix(m.Word, "Async")), Unsure: true}}
}

// implementation reads a method of a class that builds on a generated base.
func implementation(m link.Match) []link.Found {
	class := m.Class()
	isBase := func(id facts.ExprID) bool {
		name := class.Site(id).Head().Name()
		return strings.HasSuffix(name, "Servicer") || strings.HasSuffix(name, "Base") || strings.HasPrefix(name, "Unimplemented")
	}
	if !class.Ok() || !slices.ContainsFunc(class.Unit.ExprList(class.Decl().Supers), isBase) {
		return nil
	}
	return []link.Found{{Text: link.Loosely(m.Word), Unsure: true}}
}

var accessor = regexp.MustCompile(`^(?:[Gg]et|set|has|addAll|add)([A-Z]\w*?)(?:List)?$`)

// fields reads money.GetCurrencyCode(), money.currency_code, { currency_code: … } and Money(units=…).
func fields(m link.Match) (found []link.Found) {
	name := m.Word
	for _, arg := range m.Args() {
		if arg.Expr().Op == facts.OpNamed {
			found = append(found, link.Found{Text: link.Loosely(m.Word + "." + arg.Name()), Site: arg, Unsure: true})
		}
	}
	if m.Site.Expr().IsCall() {
		parts := accessor.FindStringSubmatch(name)
		if parts == nil {
			return found
		}
		name = parts[1]
	}
	isPair := m.Site.Expr().Op == facts.OpPair
	if !isPair && m.Receiver().ID == 0 {
		return found
	}
	if !isPair {
		// Where the stubs are in the repository, the member's owner tells the message.
		for _, t := range m.Resolve(m.Site.Head()).Targets {
			if owner := m.Owner(t.Def); owner.Ok() && !t.IsStub() {
				return append(found, link.Found{Text: link.Loosely(owner.Name() + "." + name), Unsure: true})
			}
		}
	}
	if mention.Distinctive(name) || m.Site.Expr().IsCall() {
		found = append(found, link.Found{Text: link.Loosely(name), Unsure: true})
	}
	return found
}

package link

import (
	"strings"
	"unicode"

	"ripple/graph/internal/eval"
	"ripple/internal/data/impact"
)

// Namespace is a kind of name, and says how two of them match. Only Name must be set.
type Namespace struct {
	// Name is what messages call one, such as "route name".
	Name string
	// EntryKind makes its links entry points, and Prefix goes before their labels.
	EntryKind impact.EntryKind
	Prefix    string
	// Normalise gives all spellings of one name the same text.
	Normalise func(name string) string
	// Matches reports whether a use asks for a declared name. By default their normal forms must be equal.
	Matches func(declared, used string) bool
	// Fit takes the place of Matches where several names may match a use. It is 0 for no match, and the highest wins.
	Fit func(declared, used string) int
	// Literal returns a name without the parts that a use need not spell.
	Literal func(name string) string
	// After lists the characters, one of which stands before a spelling, or is "". Most files hold the word data, but few hold "/data".
	After string
	// Spellings returns texts, one of which every use of a declared name must spell. By default that is its Literal.
	Spellings func(declared string) []string
	// BetweenServices says that another repository may use its names.
	BetweenServices bool
	// Inert says that a use does not run what the link runs.
	Inert bool
	// Passive says that its links run nothing, as a column does not. So a search for callers does not read them.
	Passive bool
	// Replaces reports whether a declaration in the file other does for the file user what the one in gone did.
	// By default any does. One in a profile for development does not replace one for production.
	Replaces func(gone, other, user string) bool
	// Ended returns where a snapshot does away with a name that an unchanged file declared, as a migration does.
	Ended func(w *eval.World, name string) (file string, line int, ok bool)
	// ReadIn is a namespace whose uses can take the place of a link here, as @Value("${pool.size}") does that of a bound field.
	ReadIn *Namespace
	// Leftover means that a use which loses its link does no harm, as a variable that is set and never read.
	Leftover bool
	// Lost words a check's message, with %q for the name. Doubt says why an unsure use may still work.
	Lost, Doubt string
}

// The namespaces that frameworks share.
var (
	// Definition is for a use that names a definition by a string or a symbol, as "posts#show" does. Nothing is declared
	// in it: [Rule.Runs] finds what is named. A file must spell that definition, its class or one of
	// [Framework.Spellings], unless the row is for the Top of certain files.
	Definition = &Namespace{Name: "name"}
	// Main holds programs.
	Main = &Namespace{Name: "program", EntryKind: impact.Main}
	// Command holds the commands of a command line.
	Command = &Namespace{Name: "command", EntryKind: impact.Command, Prefix: "command "}
	// Handler holds what runs for a message, an event or a timer.
	Handler = &Namespace{Name: "handler", EntryKind: impact.Handler}
	// Route holds HTTP routes, as [Path] spells them: "GET|POST /carts/{id}", or "/carts" for any method.
	Route = &Namespace{Name: "route", EntryKind: impact.Route, BetweenServices: true, Normalise: normalRoute, Fit: routeFit, Literal: routeLiteral, Spellings: routeSpellings, After: "/\"'`}"}
	// RouteName holds the names by which code asks for a route's path.
	RouteName = &Namespace{Name: "route name", Inert: true}
)

// Spellings returns lists of words. A file must hold all of one list to spell the name.
func (n Name) Spellings() (lists [][]string) {
	texts := []string{n.Text}
	if in := n.Namespace; in.Spellings != nil {
		texts = in.Spellings(n.Text)
	} else if in.Literal != nil {
		texts[0] = in.Literal(n.Text)
	}
	for _, text := range texts {
		lists = append(lists, wordsIn(text))
	}
	return lists
}

func wordsIn(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool {
		return r < unicode.MaxASCII && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

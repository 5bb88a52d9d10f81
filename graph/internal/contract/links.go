package contract

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/framework/environment"
	"ripple/graph/internal/framework/event"
	"ripple/graph/internal/framework/prisma"
	"ripple/graph/internal/framework/protobuf"
	"ripple/graph/internal/framework/schema"
	"ripple/graph/internal/framework/setting"
	"ripple/graph/internal/link"
	"ripple/graph/internal/query"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

// kindOf lists the namespaces whose names others depend on.
var kindOf = map[*link.Namespace]impact.ContractKind{
	link.Route:   impact.RouteContract,
	schema.Table: impact.SchemaContract, schema.Column: impact.SchemaContract, prisma.Model: impact.SchemaContract, prisma.Field: impact.SchemaContract,
	environment.Variable: impact.ConfigContract, setting.Setting: impact.ConfigContract,
	event.Sent: impact.EventContract, event.Heard: impact.EventContract,
	protobuf.RPC: impact.APIContract, protobuf.Field: impact.APIContract,
}

// name is one name with its declarations on each side.
type name struct {
	link.Name
	before, after []*link.Link
}

// comparison holds the names that the changed files declare.
type comparison struct {
	*changed.Set
	names []*name
	byKey map[string]*name
}

func keyOf(n link.Name) string {
	if kindOf[n.Namespace] == impact.SchemaContract { // a Prisma model and its migration speak of one table
		return link.Loosely(n.Text)
	}
	return n.Key()
}

// spread returns a route for each method of "GET|POST /carts", and any other name as it is.
func spread(n link.Name) (all []link.Name) {
	methods, path, hasMethods := strings.Cut(n.Text, " ")
	if n.Namespace != link.Route || !hasMethods {
		return []link.Name{n}
	}
	for method := range strings.SplitSeq(methods, "|") {
		all = append(all, link.Name{Namespace: link.Route, Text: method + " " + path})
	}
	return all
}

func (c *comparison) add(d eval.Def, side change.Side) {
	if !d.Ok() {
		return
	}
	l := c.Query(side).Links.Link(d)
	// Most listeners that code registers are for a browser's or a library's own events.
	isLocalListener := l.Declares.Namespace == event.Heard && l.Registered
	if kindOf[l.Declares.Namespace] == "" || isLocalListener || strings.Contains(l.Declares.Text, eval.Hole) {
		return
	}
	for _, declared := range spread(l.Declares) {
		n := c.byKey[keyOf(declared)]
		if n == nil {
			n = &name{Name: declared}
			c.names, c.byKey[keyOf(declared)] = append(c.names, n), n
		}
		if side == change.Old {
			n.before = append(n.before, l)
		} else {
			n.after = append(n.after, l)
		}
	}
}

func ofLinks(set *changed.Set, pairs []changed.Symbol) (found []impact.Contract) {
	c := &comparison{Set: set, byKey: map[string]*name{}}
	for _, pair := range pairs {
		c.add(pair.Before, change.Old)
		c.add(pair.After, change.New)
	}
	for _, n := range c.names {
		var contract impact.Contract
		switch {
		case len(n.after) == 0 && !c.isDeclared(n, change.New):
			contract = c.removed(n)
		case len(n.before) == 0 && !c.isDeclared(n, change.Old):
			contract = c.added(n)
		case len(n.before) > 0 && len(n.after) > 0:
			contract = c.altered(n)
		}
		f := c.File(contract.File, contract.Side)
		isLeftOut := f != nil && (f.Excluded || f.IsMadeByTool() && !changed.IsMigration(f.Path))
		if contract.Change != "" && !isLeftOut && !c.goesWithOwner(n) {
			contract.Kind, contract.Name = kindOf[n.Namespace], n.Label()
			found = append(found, contract)
		}
	}
	return found
}

// isDeclared reports whether a side has a name that its changed files do not declare as such.
func (c *comparison) isDeclared(n *name, side change.Side) bool {
	switch kindOf[n.Namespace] {
	case impact.RouteContract: // "/carts" serves "GET /carts"
		_, path, _ := strings.Cut(n.Text, " ")
		anyMethod := c.byKey[link.Name{Namespace: link.Route, Text: path}.Key()]
		return path != "" && anyMethod != nil && side == change.New && len(anyMethod.after) > 0
	case impact.SchemaContract: // the whole schema was paired
		return false
	}
	return len(c.Query(side).Links.Resolve(n.Name)) > 0
}

// goesWithOwner reports whether a column comes or goes with its table, or a setting with its group.
func (c *comparison) goesWithOwner(n *name) bool {
	dot := strings.LastIndexByte(n.Text, '.')
	if dot < 0 || n.Namespace == link.Route || kindOf[n.Namespace] == impact.EventContract {
		return false
	}
	owner := c.byKey[keyOf(link.Name{Namespace: n.Namespace, Text: n.Text[:dot]})]
	return owner != nil && (len(owner.before) == 0 || len(owner.after) == 0)
}

func (c *comparison) removed(n *name) impact.Contract {
	gone := n.before[0]
	found := impact.Contract{Change: impact.ContractRemoved, Place: placeOf(gone.Def, change.Old), Breaking: true}
	if ended := n.Namespace.Ended; ended != nil {
		if file, line, ok := ended(c.Head.World, n.Text); ok && c.File(file, change.New) != nil {
			found.Place = impact.Place{File: file, Line: line, Side: change.New}
		}
	}
	switch n.Namespace {
	case environment.Variable:
		found.Breaking, found.Note = false, "no longer read"
	case setting.Setting:
		found.Breaking = false
	case event.Heard:
		found.Note = "no longer listened for"
	case event.Sent:
		// If its listeners were here and have gone with it, nobody is left to miss it.
		heard := link.Name{Namespace: event.Heard, Text: n.Text}
		found.Breaking, found.Note = len(c.Head.Links.Resolve(heard)) > 0 || len(c.Base.Links.Resolve(heard)) == 0, "no longer sent"
	}
	return found
}

var (
	notNull    = regexp.MustCompile(`(?i)\bADD\b.*\bNOT NULL\b`)
	hasDefault = regexp.MustCompile(`(?i)\b(?:DEFAULT|GENERATED|AUTO_INCREMENT|IDENTITY|\w*SERIAL)\b`)
	// lenientRead matches the reads that give nothing, and do not fail, when a variable is not set.
	lenientRead = regexp.MustCompile(`(?i:getenv)\(|environ\.get\(|GetEnvironmentVariable\(|=>.*\benv\(|\bENV\[`)
)

func (c *comparison) added(n *name) impact.Contract {
	found := impact.Contract{Change: impact.ContractAdded, Place: placeOf(n.after[0].Def, change.New)}
	switch line := c.lineOf(n.after[0], change.New); {
	case n.Namespace == environment.Variable:
		if read := c.requiredRead(n.after, change.New); read != nil {
			found.Place, found.Breaking, found.Note = placeOf(read.Def, change.New), true, "required: it has no default"
		}
	case n.Namespace == schema.Column && notNull.MatchString(line) && !hasDefault.MatchString(line):
		found.Breaking, found.Note = true, "NOT NULL with no default"
	}
	return found
}

// requiredRead returns a read of a variable that cannot do without it, or nil.
func (c *comparison) requiredRead(reads []*link.Link, side change.Side) *link.Link {
	for _, l := range reads {
		line := c.lineOf(l, side)
		// Compose takes ${NAME} for empty, and fails only on ${NAME?}.
		isLenientCompose := strings.Contains(l.Unit.Source.Path, "compose") && !strings.Contains(line, "?")
		if !l.Optional && !lenientRead.MatchString(line) && !isLenientCompose {
			return l
		}
	}
	return nil
}

// altered compares the declarations of a name that both sides have. Its result has no Change if they agree.
func (c *comparison) altered(n *name) impact.Contract {
	was, now := n.before[0], n.after[0]
	found := impact.Contract{Change: impact.ContractChanged, Place: placeOf(now.Def, change.New)}
	switch {
	case n.Namespace == environment.Variable:
		if read := c.requiredRead(n.after, change.New); read != nil && c.requiredRead(n.before, change.Old) == nil {
			found.Place, found.Breaking, found.Note = placeOf(read.Def, change.New), true, "now required: it has no default"
		}
	case len(n.before) > 1 || len(n.after) > 1:
	case n.Namespace == link.Route && len(was.Runs) > 0 && len(now.Runs) > 0 && len(was.Runs) != len(now.Runs):
		found.Note = "ran " + namesOf(was.Runs) + ", and now runs " + namesOf(now.Runs)
	case n.Namespace == schema.Column, n.Namespace == prisma.Field:
		before, after := definition(c.lineOf(was, change.Old), n.Text), definition(c.lineOf(now, change.New), n.Text)
		if before != "" && after != "" && !strings.EqualFold(before, after) && was.Unit.Source.Path == now.Unit.Source.Path {
			found.Note = "now " + after
		}
	}
	if found.Note == "" {
		return impact.Contract{}
	}
	return found
}

// definition returns what a line says of a column, if the line starts with the column's name, as in `total INTEGER,`.
func definition(line, column string) string {
	words := strings.Fields(strings.TrimRight(line, ", \r"))
	if len(words) < 2 || strings.Trim(words[0], "`\"") != link.LastPart(column) {
		return ""
	}
	return strings.Join(words[1:], " ")
}

func namesOf(defs []eval.Def) string {
	names := make([]string, len(defs))
	for i, d := range defs {
		names[i] = cmp.Or(query.Name(d), "an inline handler")
	}
	return strings.Join(slices.Compact(names), ", ")
}

// lineOf returns the line that declares a link, or "" if its file has not changed.
func (c *comparison) lineOf(l *link.Link, side change.Side) string {
	if f := c.File(l.Unit.Source.Path, side); f != nil && l.Line() <= len(f.On(side).Lines) {
		return f.On(side).Lines[l.Line()-1]
	}
	return ""
}

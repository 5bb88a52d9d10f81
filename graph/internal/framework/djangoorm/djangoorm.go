// Package djangoorm describes the model fields that Django's queries, forms, serialisers and admin name.
package djangoorm

import (
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/framework/schema"
	"ripple/graph/internal/link"
	"ripple/graph/internal/mention"
	"ripple/graph/internal/source"
)

// Framework holds the rows.
var Framework = &link.Framework{
	Languages: []string{"Python"},
	When:      "django",
	Uses: []link.Rule{
		{Call: byKeyword + " " + byString + " " + byExpression, If: isLive, As: link.Definition, Finds: inQuery, OnlyFields: true},
		{Define: options, On: facts.Field, If: isLive, As: link.Definition, Finds: inOption},
	},
}

const (
	byKeyword    link.Words = "filter exclude get create get_or_create update_or_create update aget acreate get_object_or_404 get_list_or_404"
	byString     link.Words = "order_by values values_list only defer select_related prefetch_related distinct latest earliest"
	byExpression link.Words = "annotate aggregate alias save"
	// No dictionary or list has these, so they are of a query even where its model is unknown.
	onlyOfQueries link.Words = "filter exclude order_by values_list only defer select_related prefetch_related annotate aggregate"
	expressions   link.Words = "F Count Sum Avg Min Max Lower Upper Coalesce Prefetch"
	options       link.Words = "fields exclude read_only_fields ordering unique_together list_display list_filter search_fields readonly_fields " +
		"raw_id_fields autocomplete_fields filterset_fields ordering_fields"
	// maxDepth bounds a chain of calls and variables.
	maxDepth = 20
)

func isLive(m link.Match) bool { return !schema.IsMigration(m) }

// model is what a query is about. It is unsure if only names tell.
type model struct {
	link.Match
	class  eval.Def
	unsure bool
}

func inQuery(m link.Match) (found []link.Found) {
	q := modelOf(m)
	if !q.class.Ok() && !onlyOfQueries.Has(m.Word) {
		return nil
	}
	for _, arg := range m.Args() {
		switch isNamed := arg.Expr().Op == facts.OpNamed; {
		case isNamed && link.Words("defaults update_fields").Has(arg.Name()):
			found = append(found, q.listed(arg.X())...)
		case isNamed && byKeyword.Has(m.Word):
			found = append(found, q.lookup(arg.Name(), arg)...)
		case byString.Has(m.Word):
			found = append(found, q.listed(arg)...)
		}
	}
	return append(found, q.inExpressions()...)
}

// inExpressions reads each Q(…) and F(…) among the arguments. Operators between them leave no facts, so they go by position.
func (q model) inExpressions() (found []link.Found) {
	call, u := q.Site.Expr(), q.Site.Unit
	nestedEnd := call.Pos // where an inner query ends
	for id := q.Site.ID + 1; int(id) < len(u.Exprs) && u.Exprs[id].Pos < call.End; id++ {
		at := eval.Site{Unit: u, ID: id}
		if !at.Expr().IsCall() || at.Expr().Pos < nestedEnd {
			continue
		}
		if (byKeyword + " " + byString + " " + byExpression).Has(at.Name()) {
			nestedEnd = at.Expr().End
		}
		for i, arg := range at.List() {
			switch {
			case at.Name() == "Q" && arg.Expr().Op == facts.OpNamed:
				found = append(found, model{q.At(at), q.class, q.unsure}.lookup(arg.Name(), arg)...)
			case i == 0 && expressions.Has(at.Name()) && schema.IsConstant(at.Name()):
				found = append(found, q.listed(arg)...)
			}
		}
	}
	return found
}

// listed reads a string, the strings of a list, or the keys of a dictionary.
func (q model) listed(at eval.Site) (found []link.Found) {
	at.ID = at.Unit.Written(at.ID)
	switch x := at.Expr(); {
	case x.IsText(), x.Op == facts.OpPair:
		return q.lookup(strings.TrimLeft(at.Name(), "-^=@"), at)
	case x.Op == facts.OpItems:
		for _, item := range at.List() {
			found = append(found, q.listed(item)...)
		}
	}
	return found
}

// lookup reads author__name__icontains, step by step through the relations.
func (q model) lookup(path string, at eval.Site) (found []link.Found) {
	class := q.class
	if first, _, _ := strings.Cut(path, "__"); !class.Ok() {
		// A plain word, as in queryset.filter(archived=False), will do if no two models have it.
		if fields := q.fieldsNamed(first); len(fields) < 2 || mention.Distinctive(first) {
			return []link.Found{{Text: first, Site: at, Pos: q.PosOf(at), Runs: fields, Unsure: true}}
		}
	}
	for name := range strings.SplitSeq(path, "__") {
		if !class.Ok() || name == "" || q.isAnnotated(name) {
			break
		}
		fields := q.Members(class, name, strings.TrimSuffix(name, "_id"))
		fields = eval.Keep(fields, func(d eval.Def) bool { return d.Kind() == facts.Field }) // a property cannot be queried
		if len(fields) == 0 && q.Site.ID == 0 && len(q.Members(class, name)) > 0 {           // but a form or an admin may list it
			break
		}
		found = append(found, link.Found{Text: class.Name() + "." + name, Site: at, Pos: q.PosOf(at), Runs: fields, Unsure: q.unsure})
		if len(fields) == 0 {
			break
		}
		class = q.related(fields[0])
	}
	return found
}

// fieldsNamed returns the fields of any model that have a name, as for queryset.filter(paid_at=…).
func (q model) fieldsNamed(name string) (fields []eval.Def) {
	names := []string{name, strings.TrimSuffix(name, "_id")}
	for _, f := range eval.Memo(q.World, modelsKey{}, q.modelFiles) {
		for _, name := range slices.Compact(names) {
			if len(f.MayHold([]source.Word{source.NewWord(name)})) > 0 {
				fields = append(fields, eval.Keep(f.Declared(name), isColumn)...)
			}
		}
	}
	return fields
}

// isColumn tells `size = models.IntegerField()` from the `size: int` of a dataclass beside it.
func isColumn(d eval.Def) bool {
	made := d.Site(d.Decl().Value).Name()
	return d.Kind() == facts.Field && (strings.HasSuffix(made, "Field") || strings.HasSuffix(made, "Key"))
}

type modelsKey struct{}

func (q model) modelFiles() []*eval.File {
	return slices.DeleteFunc(slices.Clone(q.All(q.Def.Language())), func(f *eval.File) bool {
		return f.IsTest() || !strings.HasSuffix(f.Path, "models.py") && !strings.Contains(f.Path, "models/")
	})
}

// isAnnotated reports whether the file makes a name that a query can use in place of a field: annotate(total=…).
func (q model) isAnnotated(name string) bool {
	return slices.ContainsFunc(q.Chain(), func(made link.Match) bool {
		_, has := made.Keyword(link.Words(name))
		return has && byExpression.Has(made.Word)
	})
}

// related returns the model that a ForeignKey or its like leads to.
func (q model) related(field eval.Def) eval.Def {
	made := q.At(field.Site(field.Decl().Value))
	isRelation := strings.HasSuffix(made.Word, "ForeignKey") || strings.Contains(made.Word, "ToOne") || strings.Contains(made.Word, "ToMany")
	if !isRelation || len(made.Args()) == 0 {
		return eval.Def{}
	}
	switch name := link.Arg(0, "to")(made); name {
	case "self":
		return q.Owner(field)
	case eval.Hole, "":
		return q.ClassOf(q.Value(made.Args()[0]))
	default:
		return q.ClassNamed(name)
	}
}

func modelOf(m link.Match) model {
	q := model{Match: m}
	at := m.Receiver()
	switch {
	case strings.HasSuffix(m.Word, "_404") && len(m.Args()) > 0:
		if at = m.Args()[0]; schema.IsConstant(at.Name()) {
			q.class = m.ClassOf(m.Value(at))
			return q
		}
	case m.Word == "save":
		if _, has := m.Keyword("update_fields"); has {
			q.class, q.unsure = q.instance(at), at.Expr().Op != facts.OpSelf
		}
		return q
	}
	for range maxDepth {
		head := at.Head()
		switch name := head.Name(); {
		case at.ID == 0:
			return q
		case at.Expr().IsCall() && name != "get_queryset":
			at = m.At(at).Receiver()
		case head.Expr().Op == facts.OpMember && strings.HasSuffix(name, "objects"):
			q.class = q.instance(head.X())
			return q
		case head.Expr().Op == facts.OpMember && !at.Expr().IsCall(): // user.shelf_set, or book.authors
			q.class, q.unsure = q.manager(head), true
			return q
		case m.Held(at) != at && head.Expr().Op == facts.OpName:
			at, q.unsure = m.Held(at), true // the variable may be given another query later
		default:
			return q
		}
	}
	return q
}

// instance returns the class of a model or of one of its rows.
func (q model) instance(at eval.Site) eval.Def {
	if class := q.ClassOf(q.Value(at)); class.Ok() || at.Name() == "" {
		return class
	}
	if at.Name() == "get_user_model" {
		return q.ClassNamed("User")
	}
	return q.ClassNamed(link.Pascal(at.Name()))
}

func (q model) manager(at eval.Site) eval.Def {
	if name, isReverse := strings.CutSuffix(at.Name(), "_set"); isReverse {
		return q.ClassNamed(link.Pascal(name))
	}
	// Any dictionary has a get and an update, so these are not worth a search.
	if q.Word == "get" || q.Word == "update" || q.Word == "values" {
		return eval.Def{}
	}
	if owner := q.instance(at.X()); owner.Ok() {
		for _, field := range q.Members(owner, at.Name()) {
			return q.related(field)
		}
	}
	return eval.Def{}
}

// inOption reads a list of fields in a class Meta, an admin or a view.
func inOption(m link.Match) []link.Found {
	holder := m.Class()
	if !holder.Ok() {
		return nil
	}
	q, owner := model{Match: m}, holder
	if holder.Name() == "Meta" {
		owner = holder.Parent()
		q.class = owner
	}
	if register, ok := m.Decorator(holder, "register"); ok && len(register.Args()) > 0 {
		q.class = m.ClassOf(m.Value(register.Args()[0]))
	} else if name, isAdmin := strings.CutSuffix(holder.Name(), "Admin"); isAdmin {
		q.class, q.unsure = m.ClassNamed(name), true
	}
	for _, field := range m.Members(holder, "model") {
		q.class = m.ClassOf(m.Value(field.Site(field.Decl().Value)))
	}
	if !q.class.Ok() || q.class.Kind() != facts.Type {
		return nil
	}
	// A serialiser or an admin may list a member of its own.
	return slices.DeleteFunc(q.listed(m.Def.Site(m.Def.Decl().Value)), func(f link.Found) bool {
		return !owner.Same(q.class) && len(m.Members(owner, link.LastPart(f.Text))) > 0
	})
}

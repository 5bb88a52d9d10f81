package eval

import (
	"slices"

	"ripple/graph/internal/facts"
)

// Kind is the kind of a value.
type Kind uint8

// The kinds of value, with the fields that each one uses.
const (
	KindUnknown  Kind = iota
	KindNever         // what a definition adds to its own value: nothing
	KindNull          // no value
	KindExternal      // proven to come from outside the repository; Name if known, and Args
	KindModule        // Name, File or Def, as its Language likes
	KindType          // the type Def itself, with Args
	KindInstance      // an instance of Def, with the type arguments Args
	KindFunc          // the function Def, bound to Self
	KindVar           // the type parameter Def, or if Def is a type, the receiver of its methods
	KindTuple         // Args
	KindUnion         // one of Args
	KindBoth          // all of Args: an intersection, or a function's overloads
)

// Value is what an expression is known to be. It is never changed once it is made.
type Value struct {
	Kind Kind
	// Likely is true when the value was inferred from how code behaves, and not from what it declares.
	Likely bool
	// Super is true for an instance that is seen as its supertypes.
	Super bool
	// NonVirtual is true for a receiver whose methods are called as its type declares them, whatever overrides them.
	NonVirtual bool

	open bool  // whether substitution could change it
	size int32 // roughly, its number of parts

	Name     string
	Def      Def
	Args     []*Value
	Self     *Value
	File     *File
	Language *Language

	env   env      // the type arguments of the declarations around Def
	bound *Binding // in an alias's slot only
}

// The values that have no parts.
var (
	Unknown  = &Value{}
	Null     = &Value{Kind: KindNull}
	External = &Value{Kind: KindExternal}
	never    = &Value{Kind: KindNever}
)

// maxSize is the size above which a value forgets its type arguments. Builders that accumulate
// types, call after call, would otherwise grow without end.
const maxSize = 300

// maxCompoundSize bounds a value that is nothing but its parts. Aliases share theirs, so each line can double the size:
//
//	type T2 = T1 | (T1 & {b: 1})
const maxCompoundSize = 2000

// Outside returns a value from outside the repository, with its qualified name.
func Outside(name string) *Value { return &Value{Kind: KindExternal, Name: name} }

// Instance returns an instance of a type.
func Instance(t Def, args ...*Value) *Value { return (&Value{Kind: KindInstance, Def: t}).with(args) }

// Tuple returns a tuple.
func Tuple(items ...*Value) *Value { return (&Value{Kind: KindTuple}).with(items) }

func function(d Def) *Value { return &Value{Kind: KindFunc, Def: d, open: true} }
func variable(d Def) *Value { return &Value{Kind: KindVar, Def: d, open: true} }

// with returns a copy of v with other arguments.
func (v *Value) with(args []*Value) *Value {
	c := *v
	c.Args, c.size = args, 0
	c.open = v.Kind == KindFunc || v.Kind == KindVar || v.Def.Ok() && nested(v.Def)
	for _, arg := range args {
		c.open = c.open || arg.open
		c.size += arg.size + 1
	}
	if c.size > maxSize && v.Def.Ok() {
		return v.with(nil)
	}
	if c.size > maxCompoundSize {
		return c.pruned()
	}
	return &c
}

// pruned returns a union, an intersection or a tuple with only the parts that fit in half of [maxCompoundSize].
func (v *Value) pruned() *Value {
	var kept []*Value
	room := int32(maxCompoundSize / 2)
	for _, part := range v.Args {
		if part.size < room {
			kept, room = append(kept, part), room-part.size-1
		} else if v.Kind != KindUnion && len(kept) < maxSize { // the rest of a tuple keeps its places
			kept = append(kept, Unknown)
		}
	}
	if len(kept) == 0 {
		return Unknown
	}
	return v.with(kept).guessIf(v.Kind == KindUnion)
}

// nested reports whether a type can mention the type parameters of the code around it.
func nested(t Def) bool { return t.Decl().Parent != 0 && !t.Is(facts.Static) }

// as returns a copy of v of another kind.
func (v *Value) as(kind Kind) *Value {
	c := *v
	c.Kind = kind
	return &c
}

// Guess returns v, marked as inferred.
func (v *Value) Guess() *Value { return v.guessIf(true) }

func (v *Value) guessIf(likely bool) *Value {
	if !likely || v.Likely || v.Kind <= KindExternal {
		return v
	}
	c := *v
	c.Likely = true
	return &c
}

// Known reports whether anything is known of the value.
func (v *Value) Known() bool { return v.Kind > KindNever }

// Vague reports whether nothing is known of the value's type, be it only that it comes from outside.
func (v *Value) Vague() bool { return !v.Known() || v.Kind == KindExternal && v.Name == "" }

// Is reports whether the value is an instance of the language's own type of this name.
func (v *Value) Is(builtin string) bool {
	return v.Kind == KindInstance && v.Def.IsStub() && v.Def.Name() == builtin
}

// Arg returns a type argument, or [Unknown].
func (v *Value) Arg(i int) *Value {
	if i < len(v.Args) {
		return v.Args[i]
	}
	return Unknown
}

// Options returns the members of a union, or any other value alone.
func (v *Value) Options() []*Value {
	if v.Kind == KindUnion {
		return v.Args
	}
	return []*Value{v}
}

// Equal reports whether two values are the same type.
func (v *Value) Equal(other *Value) bool {
	return v == other || v.Kind == other.Kind && v.Name == other.Name && v.File == other.File && v.Def.Same(other.Def) &&
		slices.EqualFunc(v.Args, other.Args, (*Value).Equal)
}

// ours reports whether the value could hand out something that the repository declares.
func (v *Value) ours() bool {
	switch v.Kind {
	case KindUnknown, KindVar, KindFunc:
		return true
	case KindInstance, KindType:
		if !v.Def.Ok() || !v.Def.IsStub() {
			return true
		}
	}
	return slices.ContainsFunc(v.Args, (*Value).ours)
}

// maxOptions bounds the members of a union.
const maxOptions = 24

// Union returns a value that is one of those given. Null is left out, since nothing can be called on it.
// So is what is unknown, which makes the rest a guess.
func Union(values ...*Value) *Value { return join(KindUnion, values) }

// Both returns a value that is all of those given.
func Both(values ...*Value) *Value { return join(KindBoth, values) }

func join(kind Kind, values []*Value) *Value {
	if len(values) == 1 {
		return values[0]
	}
	var parts []*Value
	rest, likely := never, false
	for _, v := range values {
		items := []*Value{v}
		if v.Kind == kind {
			items, likely = v.Args, likely || v.Likely
		}
		for _, item := range items {
			switch {
			case item.Kind == KindUnknown, item.Kind == KindNull && rest == never:
				rest = item
			case item.Kind > KindNull && !slices.ContainsFunc(parts, item.Equal):
				parts = append(parts, item)
			}
		}
	}
	if kind == KindBoth && rest.Kind == KindUnknown && len(parts) > 0 {
		parts = append(parts, Unknown) // it may have members that the others lack
	} else if rest.Kind == KindUnknown || len(parts) > maxOptions && kind == KindUnion {
		parts, likely = parts[:min(len(parts), maxOptions)], true
	}
	switch len(parts) {
	case 0:
		return rest
	case 1:
		return parts[0].guessIf(likely)
	}
	return (&Value{Kind: kind, Likely: likely}).with(parts)
}

// Each applies f to each member of a union, or to any other value alone.
func (v *Value) Each(f func(*Value) *Value) *Value {
	if v.Kind != KindUnion {
		return f(v).guessIf(v.Likely)
	}
	return Union(mapped(v.Args, f)...).guessIf(v.Likely)
}

func mapped[T any](items []T, f func(T) *Value) []*Value {
	values := make([]*Value, len(items))
	for i, item := range items {
		values[i] = f(item)
	}
	return values
}

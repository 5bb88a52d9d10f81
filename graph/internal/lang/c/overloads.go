package c

import (
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
)

// The costs of passing an argument, in the order in which the compiler prefers them.
const (
	same        = 0
	adjusted    = 1 // a template deduces it, or a reference binds to it less well
	promoted    = 4
	unjudged    = 6 // too little is known
	converted   = 8
	constructed = 40
	unchecked   = 80 // by "..."
	impossible  = 10_000
)

// choose picks the overload that a call's arguments cost least for.
func choose(e *eval.Eval, call eval.Site, signatures []*eval.Value) (chosen *eval.Value, sure bool) {
	costs, vague := make([]int, len(signatures)), false
	for i, fn := range signatures {
		params := fn.Def.Params()
		for n, argument := range call.List() {
			if n >= len(params) || params[n].Is(facts.Variadic) {
				costs[i] += unchecked * count(len(params) == 0 || params[len(params)-1].Decl().Type == 0)
				break
			}
			cost := argumentCost(e, argument, params[n], e.ParamOf(call, fn, n))
			differs := func(other *eval.Value) bool {
				return n >= len(other.Def.Params()) || spellingOf(other.Def.Params()[n]) != spellingOf(params[n])
			}
			costs[i], vague = costs[i]+cost, vague || cost == unjudged && slices.ContainsFunc(signatures, differs)
		}
		costs[i] = 4*costs[i] + 2*count(fn.Def.Is(facts.Implicit)) + count(fn.Def.Is(unusual))
		if fn.Def.Parent().Kind() == facts.Type && !fn.Def.Is(facts.Constructor) && fn.Def.Is(constMethod) != onConst(e, call.Head()) {
			costs[i] += 2
		}
	}
	least := slices.Min(costs)
	best := slices.Index(costs, least)
	rivals := 0
	for i, cost := range costs {
		if i == best || cost >= impossible || signatures[i].Def.Is(facts.Implicit) {
			continue
		}
		// Elsewhere constness is a guess, but in "int peek() const { return this->at(); }" it is declared.
		settledByThis := onThis(call.Head()) && isConstTwin(signatures[best].Def, signatures[i].Def)
		tooClose := vague || cost-least < 4*promoted
		rivals += count(tooClose && !settledByThis)
	}
	return signatures[best], rivals == 0 && least < impossible
}

// onThis reports whether the method that a site names is called as this->at(), or as plain at().
func onThis(method eval.Site) bool {
	if method.Expr().Op != facts.OpMember {
		return method.Expr().Op == facts.OpName
	}
	arrow := method.X()
	if arrow.Expr().Op != facts.OpSpecial || arrow.Name() != pointedAt || arrow.X().Expr().Op != facts.OpBuiltin {
		return false
	}
	pointee := arrow.X().List()
	return len(pointee) == 1 && pointee[0].Expr().Op == facts.OpSelf
}

// isConstTwin reports whether two methods differ only in that one is const.
func isConstTwin(a, b eval.Def) bool {
	sameSpelling := func(p, q eval.Def) bool { return spellingOf(p) == spellingOf(q) && p.Is(readOnly) == q.Is(readOnly) }
	return a.Is(constMethod) != b.Is(constMethod) && slices.EqualFunc(a.Params(), b.Params(), sameSpelling)
}

func argumentCost(e *eval.Eval, argument eval.Site, param eval.Def, wanted *eval.Value) int {
	cost, spelled := passing(e, argument, e.Value(argument), wanted, true), spellingOf(param)
	if cost == unjudged {
		return cost
	}
	temporary := argument.Expr().IsCall() || argument.Expr().Op == facts.OpString || cost == constructed
	switch indirect := strings.HasSuffix(spelled, "&") || strings.HasSuffix(spelled, "*"); {
	case strings.HasSuffix(spelled, "&&") && !temporary && wanted.Kind != eval.KindVar:
		return cost + constructed
	case indirect && !param.Is(readOnly) && isConst(e, argument):
		return cost + converted
	case indirect && param.Is(readOnly) && (temporary && strings.HasSuffix(spelled, "&") || !isConst(e, argument)):
		return cost + adjusted
	}
	return cost
}

func isVague(v *eval.Value) bool {
	return !v.Known() || v.Kind == eval.KindVar || v.Kind == eval.KindUnion || v.Kind == eval.KindBoth ||
		v.Kind == eval.KindExternal && (v.Name == "" || strings.Contains(v.Name, "."))
}

// passing returns the cost of giving a value for a type. One constructor may convert it, if that is allowed.
func passing(e *eval.Eval, at eval.Site, given, wanted *eval.Value, mayConstruct bool) int {
	if given.Kind == eval.KindVar && given.Def.Kind() == facts.Type {
		given = e.Static(given)
	}
	if given.Is("_literal") {
		given = e.Builtin(at.Language(), pointer, eval.Outside("char"))
	}
	switch {
	case wanted.Name == "va_list" && given.Name != wanted.Name:
		return impossible
	case wanted.Kind == eval.KindVar && !isVague(given):
		return 2 * adjusted
	case isVague(given), isVague(wanted):
		return unjudged
	case given.Kind == eval.KindNull && (wanted.Is(pointer) || wanted.Kind == eval.KindFunc || wanted.Name == "nullptr_t"):
		return converted * count(wanted.Name == "")
	case given.Is(pointer) && wanted.Is(pointer):
		return pointing(e, given.Arg(0), wanted.Arg(0))
	case given.Kind == wanted.Kind && !differ(given, wanted) && (given.Name == wanted.Name || !isNumber(e, given)):
		return same
	case isNumber(e, given) && isNumber(e, wanted) && wanted.Kind == eval.KindExternal:
		return arithmetic(given, wanted)
	case given.Is(pointer) && wanted.Name == "bool":
		return converted + 2*adjusted
	case given.Name == "int" && wanted.Is(pointer): // it may be 0
		return unchecked
	case wanted.Kind == eval.KindInstance && given.Kind == eval.KindInstance && !given.Def.Same(wanted.Def) && e.Upcast(given, wanted.Def) != nil:
		return converted
	case wanted.Kind == eval.KindExternal && !isNumber(e, wanted), given.Kind == eval.KindExternal && !isNumber(e, given):
		return constructed + adjusted
	case mayConstruct && converts(e, at, given, wanted):
		return constructed
	}
	return impossible
}

func pointing(e *eval.Eval, given, wanted *eval.Value) int {
	if given.Kind == eval.KindVar && given.Def.Kind() == facts.Type {
		given = e.Static(given)
	}
	switch {
	case wanted.Kind == eval.KindVar:
		return adjusted
	case isVague(given), isVague(wanted):
		return unjudged
	case !differ(given, wanted) && given.Name == wanted.Name:
		return same
	case wanted.Name == "void":
		return converted + adjusted
	case !differ(given, wanted), e.Upcast(given, wanted.Def) != nil:
		return converted
	}
	return impossible
}

func arithmetic(given, wanted *eval.Value) int {
	switch from, to := sizedName(given.Name), sizedName(wanted.Name); {
	case from == to:
		return same
	case to == "int" && (from == "" || lower.OneOf(strings.TrimPrefix(from, "unsigned "), " bool char short ")), from == "float" && to == "double":
		return promoted
	}
	return converted
}

// sizedName returns the type that a name of the standard library stands for where pointers have 64 bits.
func sizedName(name string) string {
	switch name {
	case "size_t", "uint64_t", "uintptr_t":
		return "unsigned long"
	case "ssize_t", "int64_t", "intptr_t", "ptrdiff_t", "off_t", "time_t":
		return "long"
	case "uint32_t":
		return "unsigned"
	case "int32_t":
		return "int"
	case "uint16_t":
		return "unsigned short"
	case "int16_t":
		return "short"
	case "uint8_t":
		return "unsigned char"
	}
	return name
}

// differ reports whether two types are surely not the same.
func differ(a, b *eval.Value) bool {
	builtin := func(v *eval.Value) bool {
		first, _, _ := strings.Cut(sizedName(v.Name), " ")
		return classOf(first) == builtinWord
	}
	switch {
	case isVague(a), isVague(b), a.Kind == eval.KindFunc && b.Kind == eval.KindFunc:
		return false
	case a.Kind == eval.KindExternal && b.Kind == eval.KindExternal:
		return sizedName(a.Name) != sizedName(b.Name) && builtin(a) && builtin(b)
	case a.Kind == eval.KindExternal, b.Kind == eval.KindExternal:
		return builtin(a) || builtin(b) || a.Def.Ok() && !a.Def.IsStub() || b.Def.Ok() && !b.Def.IsStub()
	case a.Kind != b.Kind, !a.Def.Same(b.Def):
		return true
	}
	for i := range min(len(a.Args), len(b.Args)) {
		if differ(a.Args[i], b.Args[i]) {
			return true
		}
	}
	return false
}

// converts reports whether a constructor of the wanted class, or an operator of the given one, may turn one into the other.
func converts(e *eval.Eval, at eval.Site, given, wanted *eval.Value) bool {
	if given.Kind == eval.KindInstance {
		for m := range given.Def.AllChildren() {
			if rest, ok := strings.CutPrefix(m.Name(), "operator"); ok && isWord(rest) {
				return true
			}
		}
	}
	if wanted.Kind != eval.KindInstance {
		return false
	}
	return slices.ContainsFunc(wanted.Def.Children(wanted.Def.Name()), func(d eval.Def) bool {
		params := d.Params()
		return d.Is(facts.Constructor) && len(params) > 0 && len(params)-defaults(d) <= 1 && !strings.HasPrefix(d.Unit.String(d.Decl().Signature), "explicit") &&
			passing(e, at, given, e.SeenFrom(wanted, e.ParamType(params[0])), false) < constructed
	})
}

// onConst guesses whether the method that a site names is called on something const.
func onConst(e *eval.Eval, method eval.Site) bool {
	if method.Expr().Op == facts.OpMember {
		return isConst(e, method.X())
	}
	return inConstMethod(method)
}

func inConstMethod(at eval.Site) bool {
	d := at.In()
	for d.ID != 0 && (d.Kind() != facts.Function || d.Name() == "") {
		d = d.Parent()
	}
	return d.ID != 0 && d.Is(constMethod)
}

// isConst guesses whether an expression is const, or points to what is.
func isConst(e *eval.Eval, at eval.Site) bool {
	for range maxNesting {
		switch x := at.Head().Expr(); x.Op {
		case facts.OpString:
			return true
		case facts.OpSelf:
			return inConstMethod(at)
		case facts.OpSpecial:
			at = at.X()
		case facts.OpBuiltin:
			if len(at.List()) == 0 {
				return false
			}
			at = at.List()[0]
		case facts.OpName, facts.OpMember:
			b := e.Resolve(at.Head())
			switch {
			case len(b.Targets) == 0:
				return false
			case len(b.Targets) == 1 && b.Targets[0].Is(readOnly):
				return true
			case len(b.Targets) == 1 && (b.Targets[0].Kind() != facts.Field || e.Value(at).Is(pointer)):
				return false
			case x.Op == facts.OpName:
				return inConstMethod(at)
			}
			at = at.Head().X()
		default:
			return false
		}
	}
	return false
}

package eval

import (
	"cmp"
	"slices"

	"ripple/graph/internal/facts"
)

// Fit says how well an argument suits a parameter. Better is greater.
type Fit uint8

// The degrees of fit.
const (
	No        Fit = iota
	Maybe         // too little is known of one of them
	Converted     // by a conversion that is tried only when nothing fits without one, such as boxing
	Yes
)

// candidate is a signature, judged against a call.
type candidate struct {
	fn       *Value
	types    []*Value // what it asks for, by argument
	worst    Fit
	variadic bool // whether it takes arguments one by one into a variadic parameter
	sure     int  // how many arguments surely fit
	defaults int  // how many parameters the call leaves out
}

// plainer settles a tie: by fewer type parameters, and then by fewer defaults.
func (c candidate) plainer(other candidate) bool {
	return cmp.Or(len(c.fn.Def.TypeParams())-len(other.fn.Def.TypeParams()), c.defaults-other.defaults) < 0
}

// phase orders the candidates as Java and C# try them: as they are, with conversions, and as variadic.
func (c candidate) phase() int {
	switch {
	case c.fn.Def.Is(facts.Override) && c.defaults > 0 && !c.variadic: // it may not have the defaults that it would need
		return 3
	case c.variadic:
		return 2
	case c.worst == Converted:
		return 1
	}
	return 0
}

// choose returns the signatures that a call runs, and whether that is certain. Usually there is one.
func (e *Eval) choose(call Site, signatures []*Value) (chosen []*Value, sure bool) {
	if slices.ContainsFunc(signatures, func(fn *Value) bool { return fn.Def.Is(facts.Overload) }) {
		signatures = slices.DeleteFunc(slices.Clone(signatures), func(fn *Value) bool { return !fn.Def.Is(facts.Overload) })
	}
	hidden := func(fn *Value) bool { return fn.Def.Is(facts.Private) && fn.Def.Unit.Source != call.Unit.Source }
	own := call.Language().Choose
	if own == nil && slices.ContainsFunc(signatures, hidden) {
		if open := slices.DeleteFunc(slices.Clone(signatures), hidden); len(open) > 0 {
			signatures = open
		}
	}
	if len(signatures) <= 1 {
		return signatures, true
	}
	counted := slices.DeleteFunc(slices.Clone(signatures), func(fn *Value) bool { return Misfit(call, fn.params()) != "" })
	switch len(counted) {
	case 0:
		return signatures[:1], false
	case 1:
		return counted, true
	}
	if own != nil {
		fn, sure := own(e, call, counted)
		return []*Value{fn}, sure
	}
	args := mapped(call.List(), e.Value)
	var candidates []candidate
	for _, fn := range counted {
		c := e.judge(call, fn, args)
		if c.worst == No {
			continue
		}
		if !fn.Def.Language().Rules.Overloading {
			return []*Value{fn}, c.worst > Maybe
		}
		candidates = append(candidates, c)
	}
	if len(candidates) == 0 {
		return counted[:1], false
	}
	return e.best(call, candidates)
}

func (e *Eval) judge(call Site, fn *Value, args []*Value) candidate {
	c := candidate{fn: fn, worst: Yes}
	params := fn.params()
	c.variadic = len(params) > 0 && params[len(params)-1].Is(facts.Variadic)
	c.defaults = max(len(params)-len(args), 0)
	if all := fn.Def.Params(); len(all) > len(params) {
		c.types = append(c.types, e.ParamType(all[0]))
	}
	for i, arg := range call.List() {
		p := paramFor(params, arg, i)
		if !p.Ok() {
			c.types = append(c.types, Unknown)
			continue
		}
		wanted := e.substitute(e.ParamType(p), fn.env)
		named := arg.Expr().Op == facts.OpNamed
		// all(Pen... pens) takes a whole array too: all(pens), or in C#, All(pens: pens).
		mayBeWholeArray := p.Is(facts.Variadic) && (named || len(args) == len(params))
		if language := p.Language(); mayBeWholeArray && language.Rules.Overloading {
			whole := e.Builtin(language, language.Names.Sequence, wanted)
			if named || args[i].Def.Same(whole.Def) && e.Fits(call, args[i], whole) == Yes {
				wanted, c.variadic = whole, false
			}
		}
		fit := e.Fits(call, args[i], wanted)
		if arg.Expr().Op == facts.OpSpread && !p.Is(facts.Variadic) && p.Language().Rules.Overloading {
			fit = No
		}
		if c.types, c.worst = append(c.types, wanted), min(c.worst, fit); fit > Maybe {
			c.sure++
		}
	}
	return c
}

// best picks the most specific candidate of the earliest phase that has one.
func (e *Eval) best(call Site, candidates []candidate) (chosen []*Value, sure bool) {
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.sure, a.sure), cmp.Compare(a.phase(), b.phase()))
	})
	winner := candidates[0]
	for _, c := range candidates[1:] {
		if c.sure != winner.sure || c.phase() != winner.phase() || !e.narrower(call, c, winner) {
			continue
		}
		// put(String) beats put(Object), and of two that take the same, put(int) beats put(int, int = 0).
		if c.plainer(winner) || !e.narrower(call, winner, c) {
			winner = c
		}
	}
	sure = len(candidates) == 1 || winner.worst > Maybe
	for _, c := range candidates {
		isRival := c.fn != winner.fn && c.phase() <= winner.phase()
		if isRival && (c.worst == Maybe || !e.narrower(call, winner, c)) {
			sure = false
		}
	}
	return []*Value{winner.fn}, sure
}

// narrower reports whether b would take all that a takes.
func (e *Eval) narrower(call Site, a, b candidate) bool {
	for i, wanted := range a.types {
		if len(a.types) != len(b.types) || !wanted.Equal(b.types[i]) && e.Fits(call, wanted, b.types[i]) != Yes {
			return false
		}
	}
	return true
}

// Fits judges whether a value can be passed where a type is asked for. Type arguments mostly do not count.
func (e *Eval) Fits(at Site, arg, param *Value) Fit {
	if !e.enter() {
		return Maybe
	}
	defer e.leave()
	language := at.Language()
	if arg.Kind == KindVar && arg.Def.Same(param.Def) {
		return Yes
	}
	if param.Kind == KindVar && param.Def.Kind() == facts.TypeParam && param.Def.Decl().Type == 0 && !language.Rules.Nominal {
		return Yes
	}
	arg, param = e.concrete(arg), e.concrete(param)
	if language.Convert != nil {
		if fit, decided := language.Convert(e, arg, param); decided {
			return fit
		}
	}
	asked := func(option *Value) Fit { return e.Fits(at, arg, option) }
	given := func(option *Value) Fit { return e.Fits(at, option, param) }
	switch {
	case language.Names.Object != "" && param.Is(language.Names.Object):
		return Yes
	case arg.Vague(), !param.Known():
		return Maybe
	case arg.Kind == KindNull:
		return doubtUnless(language.Rules.Nominal, Yes)
	case arg.Kind == KindUnion:
		return slices.Min(fits(arg.Args, given))
	case param.Kind == KindUnion:
		return max(slices.Max(fits(param.Args, asked)), doubtUnless(!param.Likely, No))
	case param.Kind == KindBoth:
		return slices.Min(fits(param.Args, asked))
	case arg.Kind == KindBoth:
		return slices.Max(fits(arg.Args, given))
	case arg.Kind == KindFunc:
		return e.functionFits(at, arg, param)
	case arg.Kind == KindExternal:
		if param.Kind == KindExternal && arg.Name == param.Name {
			return Yes
		}
		return doubtUnless(language.Rules.Nominal && param.Kind == KindInstance && !param.Def.IsStub(), No)
	case arg.Kind == KindInstance:
		return e.instanceFits(at, arg, param)
	case arg.Kind == KindType && param.Kind == KindType:
		return e.Fits(at, e.instanceOf(at, arg), e.instanceOf(at, param))
	}
	return Maybe
}

func doubtUnless(certain bool, fit Fit) Fit {
	if certain {
		return fit
	}
	return Maybe
}

func fits(values []*Value, judge func(*Value) Fit) []Fit {
	results := make([]Fit, len(values))
	for i, v := range values {
		results[i] = judge(v)
	}
	return results
}

func (e *Eval) functionFits(at Site, arg, param *Value) Fit {
	signatures := e.contextual(at, param)
	switch {
	case len(signatures) == 0:
		// Where types are structural, a function may pass for an interface, but never for a string.
		return doubtUnless(isBuiltinClass(param) || param.Kind == KindInstance && at.Language().Rules.Nominal, No)
	case !at.Language().Rules.Lambdas:
		return Yes
	case arg.Def.Decl().Name != 0: // a method reference, whose receiver may be the first parameter
		return Maybe
	case len(signatures[0].params()) == len(arg.params()):
		return Yes
	}
	return No
}

func (e *Eval) instanceFits(at Site, arg, param *Value) Fit {
	language := at.Language()
	if same := e.Upcast(arg, param.Def); same != nil && param.Kind == KindInstance {
		if param.Is(language.Names.Sequence) && len(param.Args) > 0 {
			if fit := e.Fits(at, same.Arg(0), param.Args[0]); fit != Converted {
				return fit
			}
			return No
		}
		for i := 0; language.Rules.Reified && i < min(len(same.Args), len(param.Args)); i++ {
			// Variance is not read, so a fit in either direction will do.
			a, b := same.Args[i], param.Args[i]
			if a.Kind == KindInstance && b.Kind == KindInstance && e.Fits(at, a, b) == No && e.Fits(at, b, a) == No {
				return No
			}
		}
		return Yes
	}
	outside := param.Kind == KindExternal || param.Kind == KindInstance && param.Def.IsStub()
	for _, ancestor := range e.Lineage(arg.Def) {
		switch {
		case ancestor.Kind == KindExternal && param.Kind == KindExternal && ancestor.Name == param.Name:
			return Yes
		case ancestor.Kind == KindExternal && outside, ancestor.Kind == KindUnknown:
			return Maybe
		}
	}
	switch {
	case language.Rules.Nominal:
		return No
	case param.Kind == KindFunc:
		return doubtUnless(len(e.signatures(at, arg)) == 0, No)
	case param.Kind == KindType:
		return No
	}
	// Where types are structural, only a class of the language's own is sure to take nothing else, or to be nothing else.
	asksForOurType := param.Kind == KindInstance && !param.Def.IsStub()
	return doubtUnless(isBuiltinClass(param) || isBuiltinClass(arg) && asksForOurType, No)
}

// isBuiltinClass reports whether v is an instance of one of the language's own classes, such as string or list.
func isBuiltinClass(v *Value) bool {
	return v.Kind == KindInstance && v.Def.IsStub() && !v.Def.Is(facts.Interface)
}

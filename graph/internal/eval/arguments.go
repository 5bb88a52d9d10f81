package eval

import (
	"fmt"
	"slices"

	"ripple/graph/internal/facts"
)

// positional returns the parameter that takes the argument at an index.
func positional(params []Def, index int) Def {
	for i, p := range params {
		if p.Is(facts.KeywordOnly | facts.Keywords) {
			break
		}
		if i == index || p.Is(facts.Variadic) {
			return p
		}
	}
	return Def{}
}

// paramFor returns the parameter that takes an argument.
func paramFor(params []Def, arg Site, index int) Def {
	if arg.Expr().Op != facts.OpNamed {
		return positional(params, index)
	}
	if arg.Expr().Name == 0 && len(params) > 0 {
		return params[len(params)-1]
	}
	for _, p := range params {
		// C# can pass a params array by name; Python cannot so pass *args.
		nameable := !p.Is(facts.PositionalOnly) && (!p.Is(facts.Variadic) || p.Language().Rules.Overloading)
		if p.Is(facts.Keywords) || nameable && p.Name() == arg.Name() {
			return p
		}
	}
	return Def{}
}

// Misfit says in words why a call's arguments cannot fill these parameters, or returns "" if they can.
// It goes by their number and their names alone. A spread argument may fill whatever is left.
func Misfit(call Site, params []Def) string {
	filled := make([]bool, len(params))
	spread, count := false, 0
	args := call.List()
	takesNames := slices.ContainsFunc(params, func(p Def) bool { return p.Is(facts.KeywordOnly | facts.Keywords) })
	if first := slices.IndexFunc(args, func(arg Site) bool { return arg.Expr().Op == facts.OpNamed }); first >= 0 && !takesNames && call.Language().Rules.KeywordsAsHash {
		args = append(args[:first], Site{Unit: call.Unit})
	}
	for _, arg := range args {
		op := arg.Expr().Op
		if op == facts.OpSpread {
			spread = true
			continue
		}
		p := paramFor(params, arg, count)
		switch i := slices.Index(params, p); {
		case i >= 0 && filled[i] && !p.Is(facts.Variadic|facts.Keywords):
			return fmt.Sprintf("gives %s twice", p.Name())
		case i >= 0:
			filled[i] = true
		case op == facts.OpNamed && arg.Expr().Name != 0:
			return fmt.Sprintf("names the argument %s, which is no parameter", arg.Name())
		case !call.Language().Rules.DropsSurplus:
			return fmt.Sprintf("passes too many arguments (%d)", len(call.List()))
		}
		count++
	}
	for i, p := range params {
		if !filled[i] && !spread && !p.Is(facts.Optional|facts.Variadic|facts.Keywords) {
			if p.Name() == "" {
				return fmt.Sprintf("passes too few arguments (%d)", len(call.List()))
			}
			return fmt.Sprintf("passes nothing for %s", p.Name())
		}
	}
	return ""
}

// Signature is a function as a call sees it.
type Signature struct {
	Def
	// Params leaves out the receiver, if the call supplies that.
	Params []Def
}

// Signatures returns all that a call could run, whatever its arguments: each overload, or each constructor.
func (e *Eval) Signatures(call Site) (found []Signature) {
	for _, callee := range e.callee(call).Options() {
		signatures := e.constructors(call, callee)
		if !callee.isType() {
			signatures = e.signatures(call, callee)
		}
		for _, fn := range signatures {
			found = append(found, Signature{fn.Def, fn.params()})
		}
	}
	return found
}

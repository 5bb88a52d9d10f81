package ruby

import (
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// arrayType stands for any container of items; a Hash holds its values.
const arrayType = "Array"

// The operations that only this language evaluates.
const (
	selfOp  = "self"  // X, which is the receiver of a call that names none
	guessOp = "guess" // X, as a guess
	namedOp = "named" // X if anything is known of it, else an instance of the class that List[0] is named after
	topOp   = "top"   // the module of the top level
	itemOp  = "item"  // an item of X if that is a container, else List[0]
	sameOp  = "same"  // X if that is a container, else List[0]
)

func special(e *eval.Eval, at eval.Site) *eval.Value {
	v := e.Value(at.X())
	switch at.Name() {
	case selfOp:
		return v
	case guessOp:
		return v.Guess()
	case topOp:
		return &eval.Value{Kind: eval.KindModule, Language: at.Language()}
	case namedOp:
		if v.Known() && v.Kind != eval.KindNull {
			return v
		}
		return classByName(e, at.List()[0])
	}
	switch {
	case v.Kind != eval.KindExternal || v.Name != arrayType:
		return e.Value(at.List()[0])
	case at.Name() == itemOp:
		return v.Arg(0).Guess()
	}
	return v
}

// classByName returns an instance of the class that a name such as user or current_user suggests, as a guess.
func classByName(e *eval.Eval, name eval.Site) *eval.Value {
	words := strings.FieldsFunc(name.Name(), func(r rune) bool { return r == '_' || r == '@' || '0' <= r && r <= '9' })
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	for i := range words {
		class := strings.Join(words[i:], "")
		files := e.Skimmed(name.Language(), constantKey+class)
		if len(files) == 0 {
			continue
		}
		b := lexical(e, name, class)
		if b.Status != eval.Found && len(files) == 1 && (!files[0].IsTest() || name.Unit.Source.IsTest()) {
			b = e.Bind(files[0].DeclaredAs(constantKey+class, class), facts.Types)
		}
		if len(b.Targets) == 1 && b.Targets[0].Kind() == facts.Type && !b.Targets[0].Is(facts.Abstract) {
			return eval.Instance(b.Targets[0].Def).Guess()
		}
	}
	return eval.Unknown
}

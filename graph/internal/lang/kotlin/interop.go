package kotlin

import (
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lang/java"
	"ripple/graph/internal/lower"
)

func isJava(d eval.Def) bool { return d.Language().Name == java.Name }

// isForJava reports whether a declaration is an accessor that the compiler writes for a property.
func isForJava(d eval.Def) bool {
	_, renames := d.Renames()
	return renames && d.Kind() == facts.Function
}

// seenFromJava gives a class the members of its companion, which Java may use as static ones.
func seenFromJava(_ *eval.Eval, from *eval.Unit, t eval.Def, name string) []eval.Def {
	if companion := companionOf(t); companion.Ok() && isJava(eval.Def{Unit: from}) {
		return companion.Children(name)
	}
	return nil
}

// accessors returns the names of a property's getter and setter.
func accessors(name string) (getter, setter string) {
	if rest, ok := strings.CutPrefix(name, "is"); ok && isTypeName(rest) {
		return name, "set" + rest
	}
	name = strings.ToUpper(name[:1]) + name[1:]
	return "get" + name, "set" + name
}

// property binds a Java getter or setter that is used as a property.
func property(e *eval.Eval, at eval.Site, receiver *eval.Value, name string, space facts.Space) eval.Binding {
	if space&facts.Values == 0 || name == "" || isTypeName(name) {
		return eval.Binding{}
	}
	method, setter := accessors(name)
	count := 0
	if at.Expr().Role == facts.Write {
		method, count = setter, 1
	}
	found := e.Intrinsic(at, receiver, method, facts.Methods)
	b := eval.Binding{Likely: found.Likely}
	for _, t := range found.Targets {
		if t.Accessor = true; isJava(t.Def) && len(t.Params()) == count && !t.Is(facts.Static) && b.Status != eval.Found {
			b.Status, b.Targets = eval.Found, []eval.Target{t}
		}
	}
	return b
}

// spellings gives name and isName for Java's getName and setName.
func spellings(d eval.Def) []string {
	name := d.Name()
	if !isJava(d) || d.Kind() != facts.Function || len(name) < 4 || !lower.OneOf(name[:3], " get set ") || !isTypeName(name[3:]) {
		return nil
	}
	return []string{strings.ToLower(name[3:4]) + name[4:], "is" + name[3:]}
}

// convert judges lambdas and objects, and leaves the rest to Java, though Kotlin has no boxing to put off.
func (r resolver) convert(e *eval.Eval, arg, param *eval.Value) (eval.Fit, bool) {
	switch {
	case arg.Kind == eval.KindType && arg.Def.Ok() && asValue(arg) != nil:
		return e.Fits(arg.Def.Site(0), asValue(arg), param), true
	case arg.Kind == eval.KindFunc && param.Kind == eval.KindFunc, arg.Kind == eval.KindFunc && param.Kind == eval.KindInstance:
		return lambdaFit(e, arg, param), true
	case arg.Is(arrayType) && param.Is("Iterable") && param.Arg(0).Def.Ok() && param.Arg(0).Def.IsStub() && param.Arg(0).Kind == eval.KindVar:
		return eval.Converted, true // the stubs describe the functions of both but once
	case arg.Is("Integer") && (param.Is("Long") || param.Is("Short") || param.Is("Byte") || param.Name == "long"):
		return eval.Converted, true // it may be a literal
	case param.Kind == eval.KindFunc && arg.Kind == eval.KindExternal && isTypeName(arg.Name[strings.LastIndexByte(arg.Name, '.')+1:]):
		return eval.No, true
	}
	fit, decided := r.jvm.Convert(e, arg, param)
	if fit == eval.Converted {
		fit = eval.Yes
	}
	return fit, decided
}

func lambdaFit(e *eval.Eval, arg, param *eval.Value) eval.Fit {
	count, known := e.Takes(arg.Def.Site(0), param)
	own := len(arg.Def.Params())
	switch {
	case param.Is("Object"):
		return eval.Converted
	case !known:
		return eval.No
	case arg.Def.Decl().Name != 0 || arg.Def.Is(facts.Lenient) || own == count || own == 0 && count == 1:
		if param.Kind == eval.KindInstance {
			return eval.Converted
		}
		return eval.Yes
	}
	return eval.No
}

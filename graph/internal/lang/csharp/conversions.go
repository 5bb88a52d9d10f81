package csharp

import (
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// keywords gives the type that each keyword stands for.
var keywords = map[string]string{
	"object": "Object", "string": "String", "bool": "Boolean", "char": "Char", "void": "Void", "decimal": "Decimal", "double": "Double", "float": "Single",
	"sbyte": "SByte", "byte": "Byte", "short": "Int16", "ushort": "UInt16", "int": "Int32", "uint": "UInt32", "long": "Int64", "ulong": "UInt64",
}

// numbers is in the order in which they widen.
var numbers = []string{"Char", "SByte", "Byte", "Int16", "UInt16", "Int32", "UInt32", "Int64", "UInt64", "Single", "Double"}

func rank(v *eval.Value) int { return slices.IndexFunc(numbers, v.Is) }

func isValueType(v *eval.Value) bool {
	return rank(v) >= 0 || v.Is("Boolean") || v.Is("Decimal")
}

// isTypeName reports whether an external value is an instance of a named type, and not a member of one.
func isTypeName(v *eval.Value) bool {
	return v.Kind == eval.KindExternal && v.Name != "" && !strings.Contains(v.Name, ".")
}

// convert judges the conversions that no supertype explains.
func convert(e *eval.Eval, arg, param *eval.Value) (eval.Fit, bool) {
	switch {
	case arg.Kind == eval.KindUnion, arg.Kind == eval.KindBoth, !param.Known(), param.Is("Object") && arg.Kind != eval.KindFunc:
		return 0, false
	case !arg.Known(), arg.Kind == eval.KindExternal && !isTypeName(arg), isAnonymous(param):
		return eval.Maybe, true
	case arg.Kind == eval.KindNull:
		return eval.No, isValueType(param)
	case arg.Kind == eval.KindFunc:
		return lambdaFit(e, arg, param), true
	case arg.Is("Nullable") && isValueType(param):
		return eval.No, true
	case param.Is("Nullable") && !arg.Is("Nullable"):
		return e.Fits(param.Def.Site(0), arg, param.Arg(0)), true
	case rank(arg) >= 0 && (rank(param) >= 0 || param.Is("Decimal")):
		return numberFit(arg, param), true
	case converts(e, param, arg, param) || converts(e, arg, arg, param):
		return eval.Converted, true
	case isTypeName(arg) && (isValueType(param) || param.Is("String") || param.Is(arrayType) || isDelegate(param)):
		return eval.No, true
	case param.Kind == eval.KindExternal && arg.Kind == eval.KindInstance && arg.Def.IsStub():
		// A string converts to few library types: ReadOnlySpan<char>, PathString, XName.
		takesString := strings.Contains(param.Name, "Span") || strings.Contains(param.Name, "String") || strings.HasSuffix(param.Name, "Name")
		if isValueType(arg) || arg.Is("String") && !takesString {
			return eval.No, true
		}
		return eval.Maybe, true
	}
	return 0, false
}

func isAnonymous(v *eval.Value) bool { return v.Kind == eval.KindInstance && v.Def.Name() == "" }

func numberFit(arg, param *eval.Value) eval.Fit {
	switch from, to := rank(arg), rank(param); {
	case to >= from && (to > 0 || from == 0), to < 0 && !arg.Is("Single") && !arg.Is("Double"):
		return eval.Yes
	case arg.Is("Int32") && to > 0: // it may be a constant that is small enough
		return eval.Converted
	}
	return eval.No
}

// lambdaFit judges a lambda by its number of parameters and by whether it gives a value.
func lambdaFit(e *eval.Eval, arg, param *eval.Value) eval.Fit {
	at := arg.Def.Site(0)
	count, known := e.Takes(at, param)
	switch {
	case param.Is("Object"), param.Is("Delegate"):
		return eval.Converted
	case !known && (param.Kind == eval.KindInstance || isTypeName(param) && !soundsCallable(param.Name)):
		return eval.No
	case !known, arg.Def.Is(facts.Lenient):
		return eval.Maybe
	}
	params := arg.Def.Params()
	if _, isExtension := arg.Def.Extends(); isExtension && arg.Self != nil {
		params = params[1:]
	}
	if len(params) != count {
		return eval.No
	}
	for i, p := range params {
		if p.Decl().Type != 0 && e.Fits(at, e.ParamOf(at, param, i), e.ParamType(p)) == eval.No && e.Fits(at, e.ParamType(p), e.ParamOf(at, param, i)) == eval.No {
			return eval.No
		}
	}
	result, gives := e.ResultOf(at, param), arg.Def.Decl().Value != 0
	switch {
	case arg.Def.Decl().Name != 0:
		return eval.Yes
	case result.Is("Void") && gives:
		return eval.Converted // an expression may be a statement
	case !result.Is("Void") && !gives:
		return eval.No
	case isTask(result) && arg.Def.Site(arg.Def.Decl().Value).Name() != "Task":
		return eval.Converted // what is not async seldom gives a task
	}
	return eval.Yes
}

func soundsCallable(name string) bool {
	return slices.ContainsFunc([]string{"Handler", "Callback", "Delegate", "Func", "Action", "Start", "Evaluator", "Converter", "Expression"},
		func(ending string) bool { return strings.HasSuffix(name, ending) })
}

func isTask(v *eval.Value) bool { return v.Is("Task") || v.Is("ValueTask") }

// converts reports whether a type declares an implicit conversion between two.
func converts(e *eval.Eval, holder, from, to *eval.Value) bool {
	return holder.Kind == eval.KindInstance && !from.Def.Same(to.Def) && slices.ContainsFunc(holder.Def.Children(conversion), func(fn eval.Def) bool {
		params, at := fn.Params(), fn.Site(0)
		if holder == to {
			return len(params) == 1 && e.Result(fn).Def.Same(to.Def) && !e.ParamType(params[0]).Def.Same(to.Def) && e.Fits(at, from, e.ParamType(params[0])) == eval.Yes
		}
		return !e.Result(fn).Def.Same(from.Def) && e.Fits(at, e.Result(fn), to) == eval.Yes
	})
}

// special evaluates an arithmetic operator: to a string if it joins any, else to the widest of its numbers.
func special(e *eval.Eval, at eval.Site) *eval.Value {
	result := eval.Unknown
	for _, operand := range at.List() {
		switch v := e.Value(operand); {
		case v.Is("String"):
			return v
		case !result.Known(), rank(result) >= 0 && rank(v) > rank(result):
			result = v
		}
	}
	if result.Kind == eval.KindExternal {
		return eval.External
	}
	return result
}

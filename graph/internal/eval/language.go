package eval

import (
	"cmp"
	"io/fs"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/shape"
	"ripple/graph/internal/source"
)

// Language is all that the evaluator must be told about one language.
// Every function after IsTest may be nil, unless its comment says otherwise.
type Language struct {
	Name string
	// Family is shared by languages whose code can use each other's. It defaults to Name.
	Family   string
	Dialects []*source.Dialect
	// Serves is set for a template language: it uses the declarations of that language's family, and is no part of it.
	Serves *Language
	// Projects lists the names and the extensions of the files that show a folder to be a project whose templates these are.
	Projects []string
	// Stubs holds stubs/NAME.txt: source in the first dialect that describes the language's own
	// containers, so that the types of the repository can be followed through them.
	Stubs fs.FS
	Names Names
	Rules Rules
	// Checks is what the checks must know of it.
	Checks Checks
	// Shapes names its syntax, for the checks that ask how code is written.
	Shapes *shape.Kinds
	// Manifests lists the kinds of file without which an import of the repository's own code looks like that of a library.
	Manifests []*Manifest
	// IsTest reports whether a path is test code.
	IsTest func(path string) bool

	// Global binds a name that no scope of its file and no enclosing type declares. It must be set.
	Global func(e *Eval, at Site, name string, space facts.Space) Binding
	// Import binds the module that an import specifies.
	Import func(e *Eval, at Site, spec string) Binding
	// ModuleMember binds a name in a module that Global or Import made, or in a namespace.
	ModuleMember func(e *Eval, at Site, module *Value, name string, space facts.Space) Binding
	// Builtin finds one of the language's own types. By default it looks in stubs/builtin.txt.
	Builtin func(w *World, name string) Def

	// Members returns a type's members that are declared outside its body: all of them if name is "".
	Members func(e *Eval, from *Unit, t Def, name string) []Def
	// Supers returns a type's supertypes that its declaration does not list.
	Supers func(e *Eval, t Def) []*Value
	// Extension binds a member that the receiver's type lacks, as an extension function or a smart pointer does.
	// found is what the type itself gave.
	Extension func(e *Eval, at Site, receiver *Value, name string, found Binding) Binding
	// Conforms reports whether a type implements an interface without saying so.
	Conforms func(e *Eval, t, iface Def) bool
	// Convert judges an argument by the language's own conversions. It returns false to leave it to the types.
	Convert func(e *Eval, arg, param *Value) (Fit, bool)
	// Choose picks among overloads that all take a call's number of arguments, in place of the usual ranking.
	Choose func(e *Eval, call Site, signatures []*Value) (chosen *Value, sure bool)
	// Link joins the declaration that a use names to its definition, as a linker does.
	// If there is none, the binding keeps the declaration and is Missing.
	Link func(e *Eval, at Site, t Target) Binding
	// Doubts reports whether what the graph cannot read, such as a macro, could make good a use that seems broken.
	// was is what served it, in the world before.
	Doubts func(e *Eval, at Site, was Def) bool
	// Special evaluates an OpSpecial, as a type or as a value.
	Special func(e *Eval, at Site) *Value
	// Supplied binds an OpSupplied: a name that a framework looks up, as pytest does with fixtures.
	Supplied func(e *Eval, at Site, name string) Binding

	// Visible lists the files that could use a declaration, sorted by path. By default that is the whole family.
	Visible func(w *World, d Def) []*File
	// Mentions is for a declaration that can be imported without being named, as a default export can.
	// It returns words, one of which an importer must hold, and the files that need none.
	Mentions func(w *World, d Def) (words []string, near []*File)
	// Spellings returns the other names by which this language's code can use a declaration of its family.
	Spellings func(d Def) []string
	// Public reports whether code outside the repository could use a declaration that is Exported.
	Public func(d Def) bool
	// TestCommands returns the shell commands that run some tests of the language's family.
	TestCommands func(w *World, tests []Def) []string
}

// Names are what a language calls the types and members that the evaluator needs. Any may be "".
type Names struct {
	// String is the type of string literals, Sequence that of variadic parameters and of tuples' members,
	// Function that of functions' members, and Object the supertype of all types.
	String, Sequence, Function, Object string
	// Mapping is the type of a parameter that gathers named arguments.
	Mapping string
	// Constructor is the inherited method that makes an instance. If it is "", a type's own name is.
	Constructor string
	// Call is the method that runs when an instance is called, New when it is constructed, and Index when it is indexed.
	Call, New, Index string
	// Any is the member that stands for all that a type does not declare.
	Any string
}

// Rules are the ways in which languages resolve names differently.
type Rules struct {
	// ImplicitSelf lets a bare name be a member of an enclosing type.
	ImplicitSelf bool
	// Embedding makes supertypes mere parts: the shallowest member wins, and only interfaces dispatch.
	Embedding bool
	// CallConstructs makes a plain call of a type construct it. Otherwise that is a conversion.
	CallConstructs bool
	// Overloading makes functions of one name distinct, chosen by the most specific fit, across supertypes too.
	// Otherwise they are signatures of one function, and the first that fits gives the result.
	Overloading bool
	// Nominal means that a value fits only the types that its own declares as supertypes.
	Nominal bool
	// AbstractUnsaid means that a class which leaves a member abstract is abstract itself, without saying so.
	AbstractUnsaid bool
	// Lambdas lets a lambda stand for an interface with one abstract method.
	Lambdas bool
	// SeparateStatics means that a type answers to its static methods alone, and an instance to the others.
	SeparateStatics bool
	// KeywordsAsHash passes named arguments as one positional argument, to a function that has no named parameters.
	KeywordsAsHash bool
	// OverridesSaid means that a member which overrides another must say so.
	OverridesSaid bool
	// Macros means that an open type may get any member from metaprogramming that is not read.
	Macros bool
	// PackagePrivate means that only its own package may name what is not exported.
	PackagePrivate bool
	// DropsSurplus lets a call pass more arguments than are declared.
	DropsSurplus bool
	// Reified means that type arguments tell overloads apart.
	Reified bool
	// Dynamic means that code can add members at run time, so that a missing one is less sure to be an error.
	Dynamic bool
}

func (l *Language) family() string { return cmp.Or(l.Family, l.Name) }

// Sees reports whether code in the two languages can use each other's declarations.
func (l *Language) Sees(other *Language) bool { return l == other || l.family() == other.family() }

type builtinKey struct {
	language *Language
	name     string
}

// Builtin returns an instance of one of a language's own types, or an external value if no stub describes it.
func (w *World) Builtin(l *Language, name string, args ...*Value) *Value {
	plain := Memo(w, builtinKey{l, name}, func() *Value {
		if d := w.builtinType(l, name); d.Ok() {
			return Instance(d)
		}
		return Outside(name)
	})
	if len(args) == 0 {
		return plain
	}
	return plain.with(args)
}

func (w *World) builtinType(l *Language, name string) Def {
	if l.Builtin != nil {
		return l.Builtin(w, name)
	}
	if stub := w.Stub(l, "builtin"); stub != nil {
		for _, d := range stub.Whole().Top(name) {
			if d.Kind() == facts.Type {
				return d
			}
		}
	}
	return Def{}
}

package facts

// DeclID is an index into a File's Decls. Zero is the file itself.
type DeclID int32

// Kind is what a declaration declares.
type Kind uint8

// The kinds of declaration.
const (
	_         Kind = iota
	Function       // also a method, a lambda and a function type; the last two have no name
	Type           // also an object literal and a structural type, which have no name
	Field          // a variable of a type
	Constant       // of a file or a namespace
	Variable       // of a file or a namespace
	Local          // a variable of a function
	Param          // a parameter of its parent
	TypeParam      // its Type is its bound, its Value its default
	Alias          // an import or an export: another name for its Value. "*" stands for all names in it
	Namespace      // a module that is declared inside a file
	Test           // a block that a string names, as in it("adds", …)
	Link           // a name that a framework declares, such as a route. Package link makes it, and no extractor does
)

// Space is a set of the kinds of name that a language keeps apart. Zero is all of them.
type Space uint8

// The spaces of names.
const (
	Values Space = 1 << iota
	Types
	Methods
)

// Meets reports whether a name in s can stand for a name in other.
func (s Space) Meets(other Space) bool { return s == 0 || other == 0 || s&other != 0 }

// Flags are the properties of a declaration.
type Flags uint32

// The properties of declarations.
const (
	// Listed marks what users know as a symbol. It is worked out, not set by extractors.
	Listed Flags = 1 << iota
	// Exported marks what other modules or packages may name.
	Exported
	Private
	Protected
	Static
	// Abstract marks a member that implementers must supply, and a class that need not.
	Abstract
	// Interface marks a type that is implemented rather than inherited from.
	Interface
	Constructor
	// Getter marks a function that is used like a field, and Setter one that assignment runs.
	Getter
	Setter
	// Overload marks a signature whose body is in another declaration of the same name.
	Overload
	// Forward marks a declaration whose definition lies elsewhere, perhaps in another file, as a prototype's does.
	Forward
	// Partial marks a type that may be declared in several parts.
	Partial
	// Singleton marks a type whose name is also its one instance.
	Singleton
	// Override marks a method that says it overrides another.
	Override
	// Synonym marks a type that is only another name for its Type.
	Synonym
	// Implicit marks what an assignment declares in passing, such as self.x, and what the language adds unasked.
	Implicit
	// TestCase marks what a test runner runs, should the file be a test.
	TestCase
	// TestCode marks what is test code, with all inside it, whatever file it lies in.
	TestCode
	// Assigned marks a field that an assignment in a method declares, as self.x = 1 does.
	Assigned
	// Inferred marks a declaration whose Value is a guess at what it holds.
	Inferred
	// Open marks a type whose members are not all declared, and a function that reads undeclared arguments.
	Open
	// CopiesFields marks a type that is Open only because its methods assign to fields by computed names.
	CopiesFields
	// OnlyImplements marks a class whose listed supertypes are all interfaces.
	OnlyImplements
	// Lenient marks a function that runs with any number of arguments, so that a wrong number is no error.
	Lenient

	// Optional marks a parameter or a member that may be left out.
	Optional
	// Variadic marks a parameter that takes all further positional arguments. Its Type is that of one.
	Variadic
	// Keywords marks a parameter that takes all further named arguments.
	Keywords
	KeywordOnly
	PositionalOnly
	// SelfParam marks a parameter that the receiver fills.
	SelfParam
)

// Decl is one declaration. Offsets are in bytes.
type Decl struct {
	Kind  Kind
	Space Space
	Flags Flags
	Name  Str
	// Pos is where the name is. Start and End span the whole; the signature stops at Body.
	Pos, Start, Body, End uint32
	Parent                DeclID
	// Type is the annotation: a variable's type, a function's result, or what a type is defined as.
	Type ExprID
	// Value is the initialiser, or all that a function returns.
	Value ExprID
	// Receiver is the type that a member belongs to, when it is declared outside that type.
	Receiver ExprID
	// Context is what a lambda or an object literal is expected to be.
	Context ExprID
	// Params and TypeParams list declarations; Supers and Decorators list expressions.
	Params, TypeParams, Supers, Decorators List
	// Signature and the hashes are set for Listed declarations. The hashes ignore comments, layout,
	// the declaration's own name and the members of a type.
	Signature         Str
	SigHash, BodyHash uint32
}

// Is reports whether the declaration has any of the flags.
func (d *Decl) Is(flags Flags) bool { return d.Flags&flags != 0 }

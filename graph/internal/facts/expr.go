package facts

// ExprID is an index into a File's Exprs. Zero is an expression of which nothing is known.
type ExprID int32

// Op is the operation of an expression. The same operations spell values and types.
type Op uint8

// The operations, with the fields that each one uses.
const (
	_          Op = iota
	OpName        // Name; List holds the declarations of this file that it binds to, and X is for its language
	OpMember      // X.Name; List is for its language
	OpCall        // X(List); it takes over the Name and Pos of X
	OpNew         // like OpCall, where X must be a type
	OpApply       // X[List]: type arguments if X is generic, else an index
	OpModule      // the module that Name specifies
	OpDecl        // the declaration N: a lambda, a literal or structural type, a function type
	OpSelf        // the receiver of the enclosing method; as a type, the receiver's own
	OpSuper       // the receiver, seen as its supertypes, or as the supertype X alone
	OpCast        // a value of the type X
	OpTypeOf      // the type of the value X
	OpClass       // the type X itself as a value, as in type[X]
	OpBuiltin     // an instance of the language's type Name, with the type arguments List
	OpString      // a string; Name is its text. If it has holes, see [File.Written]
	OpNull        // no value
	OpTuple       // List
	OpPick        // item N of the tuple X; of anything else, X.Name
	OpUnion       // one of List
	OpBoth        // all of List at once
	OpUnwrap      // X.Name if X has that member, else X: what await does
	OpNarrow      // X, known here to be of the type List[0]
	OpNamed       // the argument X, passed by Name; with no Name, to the last parameter
	OpSpread      // the arguments that X holds
	OpArgument    // what the call X expects as its argument N
	OpParam       // the type of parameter N of the function X
	OpResult      // what the function X returns
	OpSupplied    // what a framework supplies under Name
	OpSkipped     // what a function returns, where that is inferred from a body that the parse left out
	OpSpecial     // something that only its language can evaluate, told apart by Name; X and List are its operands

	// These say how a literal is written, and have no type.

	OpText     // the text Name
	OpTemplate // the texts and the holes of List, joined
	OpItems    // a list, a map or an object with the items List
	OpPair     // the key Name with the value X, in OpItems, a struct tag or an assignment; List holds the key, if it is an expression
)

// Role says how an expression uses the name in it. Expressions with a role are a file's references.
type Role uint8

// The roles of references.
const (
	_          Role = iota
	Read            // as a value
	Write           // as the target of an assignment
	Call            // also as a decorator, a JSX tag or a method reference, which have no arguments to check
	Construct       // makes an instance with no call, as a composite literal does
	Annotation      // as a type
	Inherit         // as a supertype
	Import          // in an import or an export
)

// TakesAll marks a call whose results, however many, are the arguments of another.
const TakesAll = 255

// Expr is one node of an expression or of a type.
type Expr struct {
	Op    Op
	Role  Role
	Space Space
	// Takes is how many results the code around a call needs of it, where that must match. 0 is any number.
	// On a name, it is the number of type arguments, where that tells namesakes apart.
	Takes uint8
	Name  Str
	// Pos is the offset of the name token.
	Pos uint32
	// End is the offset after the arguments of a call, or 0 if it has no list of them.
	End uint32
	// In is the innermost declaration around the expression.
	In   DeclID
	X    ExprID
	List List
}

// N returns the number that some operations keep in place of a list.
func (e *Expr) N() int { return int(e.List) }

// IsCall reports whether the expression has a list of arguments.
func (e *Expr) IsCall() bool { return e.Op == OpCall || e.Op == OpNew }

package eval

import (
	"path"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/shape"
	"ripple/graph/internal/source"
)

// Checks is what the checks must know of a language, beyond its facts. Every field may be left out.
type Checks struct {
	// CatchAll lists the members by which a type answers to names that it does not declare, as __getattr__ does.
	CatchAll []string
	// PlainBases lists the outside supertypes that implement no abstract method, as Python's ABC does not.
	PlainBases []string
	// PlainDecorators lists the decorators that leave a function's parameters as they are.
	PlainDecorators []string
	// Inspectors lists the functions to which a decorator can pass its function without wrapping it.
	Inspectors []string
	// Manifests lists patterns for the names of the files that declare dependencies.
	Manifests []string
	// IndexFile is the name, less its extension, of the file that an import of its folder finds.
	IndexFile string

	// FolderIsModule means that an import names a folder, and never a file.
	FolderIsModule bool
	// SiblingsVisible means that a file can use a name from another in its folder without importing that file.
	SiblingsVisible bool
	// Structural means that no type says which interfaces it implements: having the methods is enough.
	Structural bool
	// PrivateNeverOverrides means that a compiler rejects a private member with the name of an inherited one.
	PrivateNeverOverrides bool
	// FieldsHide means that a field, even a private one, may have the name of an inherited one.
	FieldsHide bool
	// MarksOverrides means that a class which marks one override, though it need not, will have marked them all.
	MarksOverrides bool
	// GeneratesMethods means that a delegate or a generator may give an open class the methods of its interfaces.
	GeneratesMethods bool

	// Futures lists the types whose value comes later, as Promise, and Settlers has patterns for the members of those.
	Futures, Settlers string
	// LazyFutures means that the body of an async function runs only once its result is awaited.
	LazyFutures bool
	// FlattensFutures means that an async function which returns a future gives that future's value.
	FlattensFutures bool
	// DropsFutures means that it is usual to start an async function and not wait for it.
	DropsFutures bool
	// Suspends is the modifier of a function that only another with that modifier may call.
	Suspends string
	// Sealed is the modifier of a type whose subtypes are all in the repository.
	Sealed string
	// Autoloads means that code may use a name from another file with no import that ripple could check.
	Autoloads bool

	// Form says in words how the uses of a declaration must be written, as "a tuple variant", or returns "".
	Form func(d Def) string
	// CalledImplicitly reports whether the runtime or the standard library calls a function because of its name.
	CalledImplicitly func(fn Def) bool
	// IsUniversal reports whether any object may have a member of a name, whatever its type declares.
	IsUniversal func(name string) bool
	// CannotSupply reports whether a supertype from outside the repository cannot hand down a member of a name.
	CannotSupply func(super *Value, name string) bool
	// SeesPrivate reports whether a file may use what is private in another, or in itself. Without it, types keep their members private.
	SeesPrivate func(user, home *File) bool
	// HasBuildVariants reports whether the namesakes of a declaration in its folder are its variants for other builds.
	HasBuildVariants func(d Def) bool
}

// Compiled reports whether a compiler checks the unit's uses against their declarations before it runs.
func (u *Unit) Compiled() bool { return !u.Interpreted }

// ModuleName returns the last word of an import of the file: cart for cart.d.ts, and for cart/index.ts.
func (f *File) ModuleName() string {
	stem, _, _ := strings.Cut(path.Base(f.Path), ".")
	if hooks := f.Language.Checks; hooks.FolderIsModule || stem == hooks.IndexFile {
		return path.Base(f.Dir())
	}
	return stem
}

// Shapes parses the file anew, for what its facts do not tell. It returns nil if the file is no code that a grammar reads.
func (f *File) Shapes() *shape.File {
	content, ok := f.Read(nil)
	if !ok || f.dialect.Parse == nil {
		return nil
	}
	return shape.New(f.Language.Shapes, f.dialect.Parse(source.WithLineFeeds(content)))
}

// Overridable reports whether a subtype can replace the methods of a type.
func (d Def) Overridable() bool { return d.Is(facts.Interface) || !d.Language().Rules.Embedding }

// InRegion reports whether a region of one of the kinds covers the expression.
func (s Site) InRegion(kinds facts.RegionKind) bool { return s.Unit.InRegion(kinds, s.Expr()) }

package facts

// RegionKind is a set of the things that a range of source says about the code in it.
type RegionKind uint32

// The kinds of region. A guard is code that expects one kind of failure, and handles it.
const (
	// NameGuard expects a bare name to be undefined, as if (typeof jQuery !== "undefined") {…} does.
	NameGuard RegionKind = 1 << iota
	// MemberGuard expects a member to be missing, as if hasattr(x, "close"): … does.
	MemberGuard
	// ImportGuard expects an import to fail, as try: … except ImportError does.
	ImportGuard
	// CallGuard expects a call to be refused, as with pytest.raises(TypeError): … does.
	CallGuard
	// LintSuppressed is a line that an optional type checker is told to skip. The code runs as it would without.
	LintSuppressed
	// Reflection makes members from computed names, as setattr(cls, name, fn) does.
	Reflection
	// MainBlock runs only when its file is the program, as if __name__ == "__main__": … does.
	MainBlock

	// AnyGuard expects every failure, as the line below // @ts-expect-error does.
	AnyGuard = NameGuard | MemberGuard | ImportGuard | CallGuard
)

// Region is a range of source that the checks must know about. Offsets are in bytes.
type Region struct {
	Kind RegionKind
	// Name is the one name that a guard tests for. With none, it covers every use in its range.
	Name       Str
	Start, End uint32
}

// InRegion reports whether a region of one of the kinds covers an expression.
func (f *File) InRegion(kinds RegionKind, e *Expr) bool {
	for _, r := range f.Regions {
		inRange := r.Start <= e.Pos && e.Pos < r.End
		if r.Kind&kinds != 0 && inRange && (r.Name == 0 || r.Name == e.Name) {
			return true
		}
	}
	return false
}

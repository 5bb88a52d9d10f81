package golang

import (
	"go/token"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
)

func checks() eval.Checks {
	return eval.Checks{
		FolderIsModule:   true,
		SiblingsVisible:  true,
		Structural:       true,
		CalledImplicitly: calledImplicitly,
		// A function type has no members to embed, and only a package itself can name what it does not export.
		CannotSupply: func(super *eval.Value, name string) bool {
			return super.Kind == eval.KindFunc || !token.IsExported(name)
		},
		// A file under //go:build ignore is a program of its own, and part of no build of the package.
		HasBuildVariants: func(d eval.Def) bool {
			return d.Unit.Package != 0 && !strings.Contains(d.Unit.String(d.Unit.Condition), "ignore")
		},
	}
}

// calledImplicitly knows init, and the methods that common libraries call on whatever has them.
func calledImplicitly(fn eval.Def) bool {
	name := fn.Name()
	if fn.Decl().Receiver == 0 {
		return name == "init"
	}
	return strings.HasPrefix(name, "Marshal") || strings.HasPrefix(name, "Unmarshal") ||
		slices.Contains(strings.Fields(`String GoString Error Format Unwrap Is As ServeHTTP RoundTrip Read Write Close Flush Seek
			ReadAt WriteTo ReadFrom Len Less Swap Push Pop Scan Value Set Open Stat Init Update View`), name)
}

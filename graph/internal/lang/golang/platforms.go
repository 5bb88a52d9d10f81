package golang

import (
	"bytes"
	"go/build/constraint"
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
)

// buildLine returns a file's //go:build line, or "".
func buildLine(src []byte) string {
	for line := range bytes.Lines(src) {
		if bytes.HasPrefix(line, []byte("package ")) {
			break
		}
		if bytes.HasPrefix(line, []byte("//go:build ")) {
			return string(bytes.TrimSpace(line))
		}
	}
	return ""
}

// ports are the platforms that tell files apart: every system and every architecture at least once.
var ports = [...]string{
	"linux/amd64", "linux/386", "linux/arm", "linux/arm64", "linux/loong64", "linux/mips", "linux/mipsle", "linux/mips64",
	"linux/mips64le", "linux/ppc64", "linux/ppc64le", "linux/riscv64", "linux/s390x", "android/arm64", "darwin/amd64",
	"darwin/arm64", "ios/arm64", "windows/amd64", "windows/386", "windows/arm64", "freebsd/amd64", "freebsd/386", "freebsd/arm",
	"freebsd/arm64", "freebsd/riscv64", "netbsd/amd64", "netbsd/386", "netbsd/arm", "netbsd/arm64", "openbsd/amd64", "openbsd/386",
	"openbsd/arm", "openbsd/arm64", "openbsd/ppc64", "openbsd/riscv64", "dragonfly/amd64", "solaris/amd64", "illumos/amd64",
	"aix/ppc64", "plan9/amd64", "plan9/386", "plan9/arm", "js/wasm", "wasip1/wasm", "zos/s390x",
}

// platforms has a bit for each of the ports.
type platforms uint64

// tagged returns the ports that a build tag holds on. It is none for a tag that names no platform.
func tagged(tag string) (set platforms) {
	for i, port := range ports {
		system, arch, _ := strings.Cut(port, "/")
		family := map[string]string{"android": "linux", "ios": "darwin", "illumos": "solaris"}[system]
		unix := !slices.Contains([]string{"windows", "plan9", "js", "wasip1", "zos"}, system)
		if tag == system || tag == arch || tag == family && tag != "" || tag == "unix" && unix {
			set |= 1 << i
		}
	}
	return set
}

const everywhere = platforms(1<<len(ports) - 1)

// satisfiable returns the ports on which a constraint can hold, and those on which it can fail.
// A project's own tags may be set or not, unless plain is true: then they are not.
func satisfiable(expr constraint.Expr, plain bool) (holds, fails platforms) {
	switch expr := expr.(type) {
	case *constraint.NotExpr:
		fails, holds = satisfiable(expr.X, plain)
		return holds, fails
	case *constraint.AndExpr:
		xHolds, xFails := satisfiable(expr.X, plain)
		yHolds, yFails := satisfiable(expr.Y, plain)
		return xHolds & yHolds, xFails | yFails
	case *constraint.OrExpr:
		xHolds, xFails := satisfiable(expr.X, plain)
		yHolds, yFails := satisfiable(expr.Y, plain)
		return xHolds | yHolds, xFails & yFails
	case *constraint.TagExpr:
		if set := tagged(expr.Tag); set != 0 {
			return set, everywhere &^ set
		}
		if plain && (expr.Tag == "gc" || strings.HasPrefix(expr.Tag, "go1.")) {
			return everywhere, 0
		}
		if plain && expr.Tag != "cgo" || expr.Tag == "ignore" {
			return 0, everywhere
		}
	}
	return everywhere, everywhere
}

// builds says where a file can be built: with any tags, and with none.
type builds struct{ tagged, plain platforms }

// meets reports whether two files can be built together. If either needs tags, any will do.
func (b builds) meets(other builds, plain bool) bool {
	if plain && b.plain != 0 {
		return b.plain&other.plain != 0
	}
	return b.tagged&other.tagged != 0
}

type buildsKey struct{ file *eval.File }

// buildsOf returns where a file can be built, by its name and its constraint.
func buildsOf(w *eval.World, u *eval.Unit) builds {
	return eval.Memo(w, buildsKey{u.Source}, func() builds {
		b := builds{everywhere, everywhere}
		if expr, err := constraint.Parse(u.String(u.Condition)); err == nil {
			b.tagged, _ = satisfiable(expr, false)
			b.plain, _ = satisfiable(expr, true)
		}
		parts := strings.Split(strings.TrimSuffix(strings.TrimSuffix(path.Base(u.Source.Path), ".go"), "_test"), "_")
		for i := len(parts) - 1; i >= max(len(parts)-2, 1) && parts[i] != "unix" && tagged(parts[i]) != 0; i-- {
			b.tagged &= tagged(parts[i])
			b.plain &= tagged(parts[i])
		}
		return b
	})
}

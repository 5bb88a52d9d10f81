// Command golang prints what go/types says about every call in a repository.
// It runs in the repository's root and reads the tracked files' paths from stdin, one a line.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/packages"
)

type place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

type row struct {
	place
	Name   string  `json:"name"`
	Defs   []place `json:"defs"`
	Status string  `json:"status"`
}

type oracle struct {
	root    string
	fset    *token.FileSet
	files   map[string]*ast.File // by absolute path
	modules map[string]string    // folder to module path
	keys    map[token.Pos]string // a top-level declaration's name to its key in twins
	twins   map[string][]place   // one declaration under each of its build constraints
	done    map[*ast.File]bool
	out     *json.Encoder
}

func main() {
	log.SetFlags(0)
	root, err := os.Getwd()
	check(err)
	o := &oracle{
		root: root, fset: token.NewFileSet(), out: json.NewEncoder(os.Stdout),
		files: map[string]*ast.File{}, modules: map[string]string{},
		keys: map[token.Pos]string{}, twins: map[string][]place{}, done: map[*ast.File]bool{},
	}
	for in := bufio.NewScanner(os.Stdin); in.Scan(); {
		o.read(filepath.Join(root, in.Text()))
	}
	for _, dir := range slices.Sorted(maps.Keys(o.modules)) {
		o.load(dir)
	}
	for _, file := range o.files { // what build constraints left out
		o.report(file, &types.Info{})
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func (o *oracle) read(path string) {
	src, err := os.ReadFile(path)
	check(err)
	if filepath.Base(path) == "go.mod" {
		o.modules[filepath.Dir(path)] = modfile.ModulePath(src)
		return
	}
	file, _ := parser.ParseFile(o.fset, path, src, parser.ParseComments) // a partial tree will do
	o.files[path] = file
	declare := func(owner string, name *ast.Ident) {
		key := fmt.Sprint(filepath.Dir(path), " ", file.Name.Name, " ", owner, " ", name.Name)
		o.keys[name.Pos()] = key
		o.twins[key] = append(o.twins[key], o.place(name.Pos()))
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			owner := ""
			if decl.Recv.NumFields() > 0 {
				owner = strings.TrimPrefix(types.ExprString(decl.Recv.List[0].Type), "*")
			}
			declare(owner, decl.Name)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.ValueSpec); ok {
					for _, name := range spec.Names {
						declare("", name)
					}
				}
			}
		}
	}
}

// load type-checks one module. Folders are named one by one, since "./..." skips "_examples".
func (o *oracle) load(module string) {
	dirs := map[string]bool{}
	for path := range o.files {
		if dir := filepath.Dir(path); o.moduleOf(dir) == module {
			dirs[dir] = true
		}
	}
	pkgs, err := packages.Load(&packages.Config{
		Mode: packages.LoadAllSyntax, Dir: module, Tests: true, Fset: o.fset, ParseFile: o.parse,
		Env: append(os.Environ(), "CGO_ENABLED=0"),
	}, slices.Sorted(maps.Keys(dirs))...)
	if err != nil {
		log.Printf("warning: %s: %v", module, err)
	}
	for _, pkg := range pkgs {
		if len(pkg.Errors) > 0 && !strings.HasSuffix(pkg.ID, ".test") {
			log.Printf("warning: %s: %v", pkg.ID, pkg.Errors[0])
		}
		for _, file := range pkg.Syntax {
			if o.tracked(file.FileStart) {
				o.report(file, pkg.TypesInfo)
			}
		}
	}
}

func (o *oracle) moduleOf(dir string) string {
	for o.modules[dir] == "" && dir != o.root {
		dir = filepath.Dir(dir)
	}
	return dir
}

// parse shares the repository's trees, and drops the function bodies of dependencies to save memory.
func (o *oracle) parse(fset *token.FileSet, path string, src []byte) (*ast.File, error) {
	if file := o.files[path]; file != nil {
		return file, nil
	}
	file, err := parser.ParseFile(fset, path, src, parser.SkipObjectResolution)
	for _, decl := range file.Decls {
		if decl, ok := decl.(*ast.FuncDecl); ok {
			decl.Body = nil
		}
	}
	return file, err
}

func (o *oracle) report(file *ast.File, info *types.Info) {
	if o.done[file] {
		return
	}
	o.done[file] = true
	for node := range ast.Preorder(file) {
		if call, ok := node.(*ast.CallExpr); ok {
			if name := calledName(call.Fun); name != nil {
				status, defs := o.judge(info.Uses[name])
				check(o.out.Encode(row{o.place(name.Pos()), name.Name, append([]place{}, defs...), status}))
			}
		}
	}
}

func calledName(fun ast.Expr) *ast.Ident {
	switch fun := ast.Unparen(fun).(type) {
	case *ast.Ident:
		return fun
	case *ast.SelectorExpr:
		return fun.Sel
	case *ast.IndexExpr:
		return calledName(fun.X)
	case *ast.IndexListExpr:
		return calledName(fun.X)
	}
	return nil
}

func (o *oracle) judge(obj types.Object) (status string, defs []place) {
	if obj == nil {
		return "unknown", nil
	}
	if !o.tracked(obj.Pos()) {
		if o.ours(obj.Pkg()) { // a released copy of this repository, or an untracked file
			return "unknown", nil
		}
		return "external", nil
	}
	_, isFunc := obj.(*types.Func)
	_, holdsFunc := obj.Type().Underlying().(*types.Signature)
	if key, topLevel := o.keys[obj.Pos()]; topLevel && holdsFunc {
		return "internal", o.twins[key]
	}
	if isFunc { // an interface's method
		return "internal", []place{o.place(obj.Pos())}
	}
	return "unknown", nil // a local, a field or a conversion
}

func (o *oracle) ours(pkg *types.Package) bool {
	if pkg == nil {
		return false
	}
	for dir, module := range o.modules {
		if rest, ok := strings.CutPrefix(pkg.Path()+"/", module+"/"); ok {
			if _, err := os.Stat(filepath.Join(dir, rest)); err == nil {
				return true
			}
		}
	}
	return false
}

func (o *oracle) tracked(pos token.Pos) bool {
	return o.files[o.fset.PositionFor(pos, false).Filename] != nil
}

func (o *oracle) place(pos token.Pos) place {
	at := o.fset.PositionFor(pos, false)
	rel, err := filepath.Rel(o.root, at.Filename)
	check(err)
	return place{filepath.ToSlash(rel), at.Line}
}

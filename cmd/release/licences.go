package main

import (
	_ "embed"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// bundled credits the C sources that go-tree-sitter carries without their own licence files.
//
//go:embed tree-sitter.txt
var bundled []byte

var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents|unlicense)([-._](mit|apache|bsd|md|txt|rst).*)?$`)

// licences returns ripple's own licence, Go's, and those of each module that is linked in. A module that has
// none is an error.
func (p platform) licences() ([]file, error) {
	listed, err := p.goCommand("list", "-deps", "-f", "{{with .Module}}{{.Path}}\t{{.Dir}}\t{{$.Dir}}{{end}}", mainPackage)
	if err != nil {
		return nil, err
	}
	folders := map[string][]string{}
	for line := range strings.Lines(listed) {
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		module, top := fields[0], fields[1]
		for dir := fields[2]; len(dir) >= len(top); dir = filepath.Dir(dir) { // a package may hold another author's code
			if !slices.Contains(folders[module], dir) {
				folders[module] = append(folders[module], dir)
			}
		}
	}
	folders["go"] = []string{slices.Min(folders["golang.org/x/sys"])} // the same licence, which packagers move out of GOROOT
	files := []file{{path: "licences/tree-sitter.txt", data: bundled}}
	for _, module := range slices.Sorted(maps.Keys(folders)) {
		found, err := notices(module, folders[module])
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	return files, nil
}

// notices returns the licence files in a module's folders.
func notices(module string, folders []string) (files []file, err error) {
	top := slices.Min(folders)
	for _, dir := range folders {
		entries, _ := os.ReadDir(dir) // a folder that cannot be read holds none
		for _, e := range entries {
			if e.IsDir() || !noticeName.MatchString(e.Name()) {
				continue
			}
			data, err := os.ReadFile(filepath.Join(dir, e.Name()))
			if err != nil {
				return nil, err
			}
			files = append(files, file{path: path.Join("licences", module, filepath.ToSlash(dir[len(top):]), e.Name()), data: data})
		}
	}
	if len(files) == 0 && module != "ripple" {
		return nil, fmt.Errorf("%s has no licence file in %s, so it cannot be shipped", module, top)
	}
	return files, nil
}

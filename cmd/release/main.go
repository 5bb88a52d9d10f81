// Command release builds ripple's archive in dist/: the binary, its manual, shell completions and the licences.
//
//	go run ./cmd/release
//
// Invariant: it never runs the binary that it builds, so -os and -arch may name another system, given a C
// compiler for that system in CC.
package main

import (
	"bytes"
	"debug/buildinfo"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

const mainPackage = "ripple/cmd/ripple"

// platform is the system that an archive is for.
type platform struct{ os, arch string }

// file is one file of the archive, by its path below the archive's one folder.
type file struct {
	path       string
	data       []byte
	executable bool
}

func main() {
	var p platform
	flag.StringVar(&p.os, "os", runtime.GOOS, "the `SYSTEM` to build for, as GOOS names it")
	flag.StringVar(&p.arch, "arch", runtime.GOARCH, "the `PROCESSOR` to build for, as GOARCH names it")
	out := flag.String("o", "dist", "write the archive into `DIR`")
	flag.Parse()
	binary, err := p.build()
	var path string
	if err == nil {
		path, err = p.release(*out, binary)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(2)
	}
	fmt.Println(path)
}

// release writes the archive of a binary into a folder, and returns its path.
func (p platform) release(out string, binary file) (string, error) {
	files, err := p.companions()
	if err != nil {
		return "", err
	}
	info, err := buildinfo.Read(bytes.NewReader(binary.data))
	if err != nil {
		return "", err
	}
	name := strings.Join([]string{"ripple", strings.Trim(info.Main.Version, "()"), p.os, p.arch}, "_")
	pack, extension := packTar, ".tar.gz"
	if p.os == "windows" {
		pack, extension = packZip, ".zip"
	}
	var archive bytes.Buffer
	if err := errors.Join(pack(&archive, name, append(files, binary)), os.MkdirAll(out, 0o777)); err != nil {
		return "", err
	}
	path := filepath.Join(out, name+extension)
	return path, os.WriteFile(path, archive.Bytes(), 0o666)
}

// companions returns all that goes with the binary.
func (p platform) companions() ([]file, error) {
	root, err := p.goCommand("list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return nil, err
	}
	files, err := manual(os.DirFS(root))
	if err != nil {
		return nil, err
	}
	scripts, err := completions()
	if err != nil {
		return nil, err
	}
	notices, err := p.licences()
	return append(append(files, scripts...), notices...), err
}

// build compiles the binary without its debugging tables, which a panic's trace does not need.
func (p platform) build() (file, error) {
	binary := file{path: "ripple", executable: true}
	if p.os == "windows" {
		binary.path += ".exe"
	}
	scratch, err := os.MkdirTemp("", "ripple-release")
	if err != nil {
		return binary, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	path := filepath.Join(scratch, binary.path)
	if _, err := p.goCommand("build", "-trimpath", "-ldflags=-s -w", "-o", path, mainPackage); err != nil {
		return binary, err
	}
	binary.data, err = os.ReadFile(path)
	return binary, err
}

// goCommand runs the go command for the platform, and returns what it prints.
func (p platform) goCommand(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS="+p.os, "GOARCH="+p.arch, "CGO_ENABLED=1"), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s failed (%w); run this in ripple's source, with a C compiler for %s/%s", args[0], err, p.os, p.arch)
	}
	return strings.TrimSpace(string(out)), nil
}

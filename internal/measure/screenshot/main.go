//go:build unix

// Command screenshot takes a picture of the real ripple binary, running in a pseudo-terminal.
//
// With no arguments, run from the project's root, it makes the README's picture: it builds ripple, commits the
// made-up shop of scene.txtar and explores its branch. It can also take any other picture:
//
//	go run ./internal/measure/screenshot -o gin.png -size 80x24 -keys '\t j' -- ripple -C ../gin --commit HEAD
//
// A PNG needs rsvg-convert, and looks best with the font JetBrains Mono. An SVG needs nothing.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/vt"

	"ripple/internal/testkit/testterm"
)

var (
	output = flag.String("o", "docs/screenshot.png", "write the picture to this `FILE`: .png, .svg or .txt")
	size   = flag.String("size", "136x34", "the terminal's columns and rows")
	keys   = flag.String("keys", "", `keys to press, with spaces between them and Go's escapes, such as "\t \r \x1b \x20"`)
	zoom   = flag.String("zoom", "1.5", "the PNG's scale")
)

func main() {
	flag.Parse()
	if err := take(); err != nil {
		fmt.Fprintln(os.Stderr, "screenshot:", err)
		os.Exit(2)
	}
}

func take() error {
	if flag.NArg() > 0 {
		return shoot(exec.Command(flag.Arg(0), flag.Args()[1:]...), *keys)
	}
	dir, err := os.MkdirTemp("", "screenshot")
	if err != nil {
		return err
	}
	command, err := stage(dir)
	if err == nil {
		err = shoot(command, cmp.Or(*keys, sceneKeys))
	}
	return errors.Join(err, os.RemoveAll(dir))
}

func shoot(command *exec.Cmd, keys string) error {
	const quiet = 700 * time.Millisecond
	var width, height int
	if _, err := fmt.Sscanf(*size, "%dx%d", &width, &height); err != nil {
		return fmt.Errorf("-size %q is not like 80x24", *size)
	}
	if command.Env == nil {
		command.Env = os.Environ()
	}
	terminal, err := testterm.Start(command, width, height, nil)
	if err != nil {
		return err
	}
	defer terminal.Close()
	if err := terminal.Until("a first frame", func() bool { return strings.TrimSpace(terminal.Screen()) != "" }); err != nil {
		return err
	}
	terminal.Settle(quiet)
	for key := range strings.FieldsSeq(keys) {
		typed, err := strconv.Unquote(`"` + key + `"`)
		if err != nil {
			return fmt.Errorf("cannot read the key %s: %w", key, err)
		}
		terminal.Type(typed)
		terminal.Settle(quiet / 2)
	}
	terminal.Look(func(e *vt.Emulator) { err = save(e) })
	return err
}

func save(e *vt.Emulator) error {
	switch filepath.Ext(*output) {
	case ".txt":
		return os.WriteFile(*output, []byte(e.String()+"\n"), 0o644)
	case ".svg":
		return os.WriteFile(*output, []byte(picture(e)), 0o644)
	}
	convert := exec.Command("rsvg-convert", "--zoom", *zoom, "--output", *output)
	convert.Stdin, convert.Stderr = strings.NewReader(picture(e)), os.Stderr
	return convert.Run()
}

//go:build unix

// Command screenshot takes a picture or a recording of the real ripple binary, running in a pseudo-terminal.
//
// With no arguments, run from the project's root, it makes the README's recording: it builds ripple, commits the
// made-up shop of scene.txtar and reviews its branch. It can also take any other picture:
//
//	go run ./internal/measure/screenshot -o gin.png -size 80x24 -keys '\t j' -- ripple -C ../gin --commit HEAD
//
// A GIF or a PNG needs rsvg-convert, and looks best with the font JetBrains Mono. An SVG needs nothing.
package main

import (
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
	output = flag.String("o", "docs/review.gif", "write the picture to this `FILE`: .gif, with a frame for each key, or .png, .svg or .txt")
	size   = flag.String("size", "120x30", "the terminal's columns and rows")
	keys   = flag.String("keys", "", `keys to press, with spaces between them and Go's escapes, such as "\t \r \x1b \x20"`)
	zoom   = flag.String("zoom", "1", "the scale of a GIF or a PNG")
)

func main() {
	flag.Parse()
	if err := take(); err != nil {
		fmt.Fprintln(os.Stderr, "screenshot:", err)
		os.Exit(2)
	}
}

// step is some keys, and what the recording says of the screen that follows them.
type step struct {
	keys    []string
	caption string
}

func take() error {
	steps := []step{{}}
	for key := range strings.FieldsSeq(*keys) {
		typed, err := strconv.Unquote(`"` + key + `"`)
		if err != nil {
			return fmt.Errorf("cannot read the key %s: %w", key, err)
		}
		steps = append(steps, step{keys: []string{typed}, caption: key})
	}
	if flag.NArg() > 0 {
		return shoot(exec.Command(flag.Arg(0), flag.Args()[1:]...), steps)
	}
	if *keys == "" {
		steps = sceneSteps
	}
	dir, err := os.MkdirTemp("", "screenshot")
	if err != nil {
		return err
	}
	command, err := stage(dir)
	if err == nil {
		err = shoot(command, steps)
	}
	return errors.Join(err, os.RemoveAll(dir))
}

func shoot(command *exec.Cmd, steps []step) error {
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
	var frames []string
	for _, s := range steps {
		for _, key := range s.keys {
			terminal.Type(key)
			terminal.Settle(quiet / 2)
		}
		terminal.Look(func(e *vt.Emulator) { frames = append(frames, frame(e, s.caption)) })
	}
	return save(frames)
}

// frame returns the screen as text, or else as SVG.
func frame(e *vt.Emulator, caption string) string {
	switch filepath.Ext(*output) {
	case ".txt":
		return e.String() + "\n"
	case ".gif":
		return picture(e, " "+caption)
	}
	return picture(e, "")
}

func save(frames []string) (err error) {
	last := frames[len(frames)-1]
	content := []byte(last)
	switch filepath.Ext(*output) {
	case ".gif":
		content, err = animate(frames)
	case ".png":
		content, err = rasterise(last)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(*output, content, 0o644)
}

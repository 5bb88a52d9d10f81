package main

import (
	"bytes"
	"errors"
	"io/fs"
	"regexp"
	"strings"

	"github.com/cpuguy83/go-md2man/v2/md2man"
	"github.com/spf13/cobra"
)

// manual returns the man page, which is the command reference, and the README with its pages.
func manual(source fs.FS) ([]file, error) {
	reference, err := fs.ReadFile(source, "docs/commands.md")
	if err != nil {
		return nil, err
	}
	files := []file{{path: "man/man1/ripple.1", data: manPage(string(reference))}}
	err = fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && !strings.HasPrefix(path+"/", "docs/"):
			return fs.SkipDir
		case !entry.IsDir() && (path == "README.md" || strings.HasPrefix(path, "docs/")):
			data, err := fs.ReadFile(source, path)
			files = append(files, file{path: path, data: data})
			return err
		}
		return nil
	})
	return files, err
}

// manPage gives the reference's sections a man page's title, and leaves the text of its links.
func manPage(reference string) []byte {
	const title = "# RIPPLE 1\n\n## NAME\n\nripple - a terminal explorer for code review\n\n## "
	_, sections, _ := strings.Cut(reference, "\n## ")
	sections = regexp.MustCompile(`\[([^]\n]+)]\((\w+\.md)[^)]*\)`).ReplaceAllString(sections, "$1 (docs/$2)")
	return md2man.Render([]byte(title + sections))
}

// completions returns a script for each shell. They ask the binary what to offer, so they need only its name.
func completions() ([]file, error) {
	root := &cobra.Command{Use: "ripple"}
	var bash, zsh, fish, powerShell bytes.Buffer
	err := errors.Join(root.GenBashCompletionV2(&bash, true), root.GenZshCompletion(&zsh),
		root.GenFishCompletion(&fish, true), root.GenPowerShellCompletionWithDesc(&powerShell))
	return []file{
		{path: "completions/ripple.bash", data: bash.Bytes()},
		{path: "completions/_ripple", data: zsh.Bytes()},
		{path: "completions/ripple.fish", data: fish.Bytes()},
		{path: "completions/ripple.ps1", data: powerShell.Bytes()},
	}, err
}

//go:build unix

package main

import (
	"context"
	"io"
	"os"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"

	"ripple/internal/data/parallel"
)

// bareParseMode is the argument with which the benchmark starts itself, so that the parse is a process like the others.
const bareParseMode = "bare-parse"

// parse is the baseline that reads and parses a tree's source on all cores, and does nothing with it.
func (b *bench) parse(t *tree) baseline {
	return baseline{"bare parse", func() (cost, error) {
		files, err := t.files()
		if err != nil {
			return cost{}, err
		}
		self, err := os.Executable()
		if err != nil {
			return cost{}, err
		}
		cmd := t.command(self, bareParseMode)
		cmd.Stdin = strings.NewReader(strings.Join(t.language.own(files), "\n"))
		return b.timed(cmd)
	}}
}

// bareParse parses the files that standard input lists.
func bareParse() error {
	list, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	paths := strings.Split(string(list), "\n")
	return parallel.EachWith(context.Background(), len(paths), sitter.NewParser, func(parser *sitter.Parser, i int) error {
		return parseFile(parser, paths[i])
	})
}

func parseFile(parser *sitter.Parser, path string) error {
	src, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for _, l := range languages {
		if strings.HasSuffix(path, l.extension) {
			parser.SetLanguage(l.grammar())
		}
	}
	parsed, err := parser.ParseCtx(context.Background(), nil, src)
	if err == nil {
		parsed.Close()
	}
	return err
}

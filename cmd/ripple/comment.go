package main

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ripple/internal/app/export"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/text"
)

// maxInput bounds the text that is read from standard input. It is above what a comment may hold.
const maxInput = 1 << 20

func init() { register(newComment) }

type commentFlags struct {
	title, suggestion, severity, side string
	accept, agent                     bool
}

func newComment() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "comment FILE[:LINE[-END]] TEXT [TARGET]",
		Short: "Add a finding on a line, a range or a file, and print its id",
		Long: "Add a finding on a line, a range or a file, and print its id.\n" +
			"TEXT is Markdown, and its first line is the title; - reads it from standard input.\n" +
			"A code block marked suggestion proposes a replacement for the lines, like --suggestion.",
		Example: "  ripple comment tree.go:120-124 'This loop never ends for an empty path'",
	}
	target, asJSON := addTargetFlags(cmd), addJSONFlag(cmd)
	c, flags := new(commentFlags), cmd.Flags()
	flags.StringVar(&c.title, "title", "", "the finding's `TITLE` (default: the first line of the text)")
	flags.StringVar(&c.suggestion, "suggestion", "", "suggest `CODE` in place of the lines")
	flags.StringVar(&c.severity, "severity", string(finding.Minor), "the `SEVERITY`: critical, major, minor or nit")
	flags.StringVar(&c.side, "side", string(change.New), "the `SIDE`: new, or old for lines as they were before the change")
	flags.BoolVar(&c.accept, "accept", false, "accept it at once")
	flags.BoolVar(&c.agent, "agent", false, "record it as a model's finding, not as your own")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 || len(args) == 1 && c.title == "" {
			return errors.New("a comment needs a place and a text, as in `ripple comment main.go:12 'Check the error'`")
		}
		f, err := c.finding(cmd, args)
		if err != nil {
			return err
		}
		session, err := target.open(cmd, args[min(len(args), 2):])
		if err != nil {
			return err
		}
		saved, err := session.Findings()
		if err != nil {
			return err
		}
		f.File = session.RootPath(f.File, f.Side)
		if f, err = session.Comment(cmd.Context(), saved, f); err != nil {
			return err
		}
		noteDropped(cmd, f)
		if *asJSON {
			return printJSON(cmd, export.JSON([]finding.Finding{f}))
		}
		fmt.Fprintln(cmd.OutOrStdout(), f.ID)
		return nil
	}
	return cmd
}

func (c *commentFlags) finding(cmd *cobra.Command, args []string) (f finding.Finding, err error) {
	f = finding.Finding{Title: c.title, Suggestion: c.suggestion, Severity: finding.Severity(c.severity), Side: change.Side(c.side)}
	if f.File, f.Line, f.EndLine, err = parseLines(args[0]); err != nil {
		return f, err
	}
	if c.accept {
		f.State = finding.Accepted
	}
	if c.agent {
		f.Source = finding.Model
	}
	if len(args) > 1 {
		f.Body, err = textOrInput(cmd, args[1])
	}
	return f, err
}

// parseLines reads FILE, FILE:LINE or FILE:LINE-END. What follows a colon is part of the name unless it is a number.
func parseLines(place string) (file string, line, end int, err error) {
	colon := strings.LastIndexByte(place, ':')
	lines := place[colon+1:]
	if colon < 0 || strings.Trim(lines, "0123456789-") != "" {
		return place, 0, 0, nil
	}
	first, last, isRange := strings.Cut(lines, "-")
	if !isRange {
		last = first
	}
	line, _ = strconv.Atoi(first)
	end, _ = strconv.Atoi(last)
	if line < 1 || end < line {
		return "", 0, 0, fmt.Errorf("%q names no lines; write FILE:12 or FILE:12-15", place)
	}
	return place[:colon], line, end, nil
}

// textOrInput returns value, or standard input if that is "-".
func textOrInput(cmd *cobra.Command, value string) (string, error) {
	if value != "-" {
		return value, nil
	}
	data, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), maxInput))
	return string(text.Decode(data)), err
}

package main

import (
	"bufio"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ripple/internal/data/text"
)

// maxQuery is the length in bytes above which a query is refused.
const maxQuery = 1000

func init() { register(newSearch) }

type matchJSON struct {
	symbolJSON
	Signature string  `json:"signature"`
	Test      bool    `json:"test"`
	Score     float64 `json:"score"`
}

func newSearch() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "search QUERY...",
		Short: "Find symbols by plain words or by a name, even a misspelt one",
		Long: "Find symbols by plain words or by a name, even a misspelt one.\n\n" +
			"It searches names, paths, signatures and doc comments in the working tree, or in the change that a flag such as --pr names.",
		Example: "  ripple search parse a cookie header\n  ripple search RouterGruop",
	}
	target, asJSON := addTargetFlags(cmd), addJSONFlag(cmd)
	limit := cmd.Flags().Int("limit", 20, "list at most `N` symbols")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		query := strings.TrimSpace(strings.Join(args, " "))
		switch {
		case query == "":
			return errors.New("search needs a query; give some words, or a name")
		case len(query) > maxQuery:
			return fmt.Errorf("the query is longer than %d bytes; give a few words", maxQuery)
		case *limit < 1:
			return fmt.Errorf("--limit is %d; it must be 1 or more", *limit)
		}
		session, err := target.openHead(cmd, nil)
		if err != nil {
			return err
		}
		defer showProgress(cmd, "Reading definitions").stop()
		matches, err := session.Analysis().Head.Search(cmd.Context(), query, *limit)
		if err != nil {
			return err
		}
		if *asJSON {
			results := make([]matchJSON, len(matches))
			for i, m := range matches {
				results[i] = matchJSON{toSymbolJSON(m.Symbol), m.Signature, m.Test, m.Score}
			}
			return printJSON(cmd, struct {
				Version int         `json:"version"`
				Results []matchJSON `json:"results"`
			}{1, results})
		}
		if len(matches) == 0 {
			fmt.Fprintln(cmd.ErrOrStderr(), text.Line(fmt.Sprintf("No symbol matches %q.", query)))
		}
		out := bufio.NewWriter(cmd.OutOrStdout())
		for _, m := range matches {
			printRow(out, 0, m.Name, m.File, m.Line, string(m.Kind), m.Signature)
		}
		return out.Flush()
	}
	return cmd
}

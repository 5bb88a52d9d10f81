package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/internal/data/text"
)

func init() { register(newCallers) }

func newCallers() *cobra.Command {
	var depth int
	cmd := newSymbolCommand("callers", "List the calls that lead to a symbol", func(q question) error {
		if depth < 1 {
			return fmt.Errorf("--depth is %d; it must be 1 or more", depth)
		}
		analysis, err := analysisWithOthers(q.cmd, q.session)
		if err != nil {
			return err
		}
		return q.answerReach("callers", func(s symbol.Symbol) (symbol.Reach, error) { return analysis.Callers(q.cmd.Context(), s, depth) })
	})
	cmd.Flags().IntVar(&depth, "depth", 1, "follow callers `N` levels up")
	addWithFlag(cmd)
	return cmd
}

// callerJSON is one use of a symbol in the JSON of the commands.
type callerJSON struct {
	Name       string            `json:"name"`
	File       string            `json:"file"`
	Line       int               `json:"line"`
	Depth      int               `json:"depth"`
	Confidence symbol.Confidence `json:"confidence"`
	Test       bool              `json:"test"`
	Via        string            `json:"via"`
	Kind       symbol.Relation   `json:"kind"`
	Repo       string            `json:"repo,omitempty"`
}

func toCallerJSON(c symbol.Caller) callerJSON {
	return callerJSON{c.From.Name, c.File, c.Line, c.Depth, c.Confidence, c.From.Test, c.Via, c.Relation, c.Repo}
}

// answerReach prints the uses of each symbol, which go under the given key in JSON.
func (q question) answerReach(key string, find func(symbol.Symbol) (symbol.Reach, error)) error {
	var all []symbol.Caller
	unread, partial := []impact.UnreadJSON{}, false
	for _, s := range q.symbols {
		reach, err := find(s)
		if err != nil {
			return err
		}
		all, partial = append(all, reach.Callers...), partial || reach.Partial
		for _, u := range impact.UnreadOn(change.New, reach.Unread) {
			if len(q.symbols) == 1 || !slices.Contains(unread, u.JSON()) { // overloads share their places
				unread = append(unread, u.JSON())
			}
		}
		if !q.json {
			printRow(q.out, 0, s.Name, s.File, s.Line, string(s.Kind))
			printTree(q.out, 0, reach.Callers)
			printUnread(q.out, 1, impact.UnreadOn(change.New, reach.Unread), true)
			if reach.Callback != "" {
				fmt.Fprintln(q.out, "  entry point: "+text.Line(reach.Callback))
			} else if len(reach.Callers) == 0 && len(reach.Unread) == 0 && !reach.Partial {
				fmt.Fprintf(q.out, "  no %s in this repository\n", key)
			}
		}
	}
	q.warnIfPartial(partial)
	if !q.json {
		return nil
	}
	answer := q.listJSON(key, partial, flatten(all))
	answer["unread"] = unread
	return printJSON(q.cmd, answer)
}

// flatten keeps one entry for each site, at its least depth. Only overloads can share a site.
func flatten(callers []symbol.Caller) []callerJSON {
	type site struct {
		file         string
		line, column int
	}
	slices.SortStableFunc(callers, func(a, b symbol.Caller) int { return a.Depth - b.Depth })
	rows, seen := make([]callerJSON, 0, len(callers)), map[site]bool{}
	for _, c := range callers {
		if at := (site{c.Path(), c.Line, c.Column}); !seen[at] {
			rows, seen[at] = append(rows, toCallerJSON(c)), true
		}
	}
	return rows
}

func (q question) printList(key string, partial bool, list any) error {
	return printJSON(q.cmd, q.listJSON(key, partial, list))
}

func (q question) listJSON(key string, partial bool, list any) map[string]any {
	return map[string]any{"version": 1, "partial": partial, "symbol": toSymbolJSON(q.symbols[0]), key: list}
}

package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ripple/internal/app"
	"ripple/internal/app/picture"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
)

func init() { register(newGraph) }

// graphFlags holds the choices of `ripple graph`.
type graphFlags struct {
	format, level string
	depth         int
}

func newGraph() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "graph [TARGET] [-- PATH...]",
		Short:   "Write the whole graph, or a change's blast radius, as data or as a picture",
		Example: "  ripple graph --format html > graph.html\n  ripple graph main --format mermaid\n  ripple graph --format dot --level package",
	}
	target, f := addTargetFlags(cmd), graphFlags{}
	cmd.Flags().StringVar(&f.format, "format", "jsonl", "the `FORMAT`: jsonl, dot, mermaid or html")
	cmd.Flags().StringVar(&f.level, "level", string(picture.Symbols), "in a picture, draw a node for each `UNIT`: symbol, file or package")
	cmd.Flags().IntVar(&f.depth, "depth", app.DefaultDepth, "with a TARGET, follow callers `N` levels up")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := f.validate(); err != nil {
			return err
		}
		if err := target.readPipe(cmd, args); err != nil {
			return err
		}
		if target.named(cmd, args) {
			session, err := target.open(cmd, args)
			if err != nil {
				return err
			}
			return f.writeRadius(cmd, session)
		}
		session, err := target.openHead(cmd, nil)
		if err != nil {
			return err
		}
		return f.writeWhole(cmd, session, args)
	}
	return cmd
}

func (f graphFlags) validate() error {
	switch level := picture.Level(f.level); {
	case !slices.Contains([]string{"jsonl", "dot", "mermaid", "html"}, f.format):
		return fmt.Errorf("--format is %q; it must be jsonl, dot, mermaid or html", f.format)
	case level != picture.Symbols && level != picture.Files && level != picture.Packages:
		return fmt.Errorf("--level is %q; it must be symbol, file or package", f.level)
	case level != picture.Symbols && f.format == "jsonl":
		return fmt.Errorf("--level %s needs a picture; add --format dot, mermaid or html", f.level)
	case f.depth < 1:
		return fmt.Errorf("--depth is %d; it must be 1 or more", f.depth)
	}
	return nil
}

// writeWhole writes the graph of the working tree: all of it, or the edges that start in some paths.
func (f graphFlags) writeWhole(cmd *cobra.Command, session *app.Session, paths []string) error {
	if f.format == "jsonl" && len(paths) == 0 {
		return writeWholeGraph(cmd, session.Analysis().Head)
	}
	working := showProgress(cmd, "Reading the graph")
	defer working.stop()
	if f.format == "jsonl" {
		out := bufio.NewWriter(cmd.OutOrStdout())
		if err := edgesFrom(cmd.Context(), session, paths, working, func(e symbol.Edge) error { return writeEdge(out, &e) }); err != nil {
			return err
		}
		return out.Flush()
	}
	p := &picture.Picture{Title: filepath.Base(session.Repo.Root())}
	if err := edgesFrom(cmd.Context(), session, paths, working, p.Add); err != nil {
		return err
	}
	return f.draw(cmd, session, p, nil)
}

func edgesFrom(ctx context.Context, session *app.Session, typed []string, working *progress, emit func(symbol.Edge) error) error {
	var prefixes []string
	for _, name := range typed {
		path, inside := session.Repo.Relative(name)
		if !inside {
			return fmt.Errorf("%q is outside the repository; give a file or a folder in it", name)
		}
		prefixes = append(prefixes, strings.TrimPrefix(filepath.ToSlash(filepath.Clean(path))+"/", "./"))
	}
	return session.Analysis().Head.Edges(ctx, working.count, func(e symbol.Edge) error {
		if len(prefixes) > 0 && !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(e.File+"/", prefix) }) {
			return nil
		}
		return emit(e)
	})
}

func (f graphFlags) writeRadius(cmd *cobra.Command, session *app.Session) error {
	defer showProgress(cmd, "Finding callers").stop()
	report, err := session.Impact(cmd.Context(), f.depth)
	if err != nil {
		return err
	}
	question{cmd: cmd}.warnIfPartial(report.Partial)
	if f.format == "jsonl" {
		return writeRadiusEdges(cmd.OutOrStdout(), report)
	}
	p := picture.OfRadius(report)
	p.Title = session.Change.Title
	return f.draw(cmd, session, p, report)
}

func writeRadiusEdges(w io.Writer, report *impact.Report) error {
	out, seen := bufio.NewWriter(w), map[symbol.Edge]bool{}
	for _, s := range report.Symbols {
		for _, c := range s.Callers {
			if !seen[c.Edge] {
				seen[c.Edge] = true
				_ = writeEdge(out, &c.Edge) // Flush reports it
			}
		}
	}
	return out.Flush()
}

func (f graphFlags) draw(cmd *cobra.Command, session *app.Session, p *picture.Picture, report *impact.Report) (err error) {
	var drawn string
	switch p = p.Fold(picture.Level(f.level)); f.format {
	case "dot":
		drawn = p.DOT()
	case "mermaid":
		p = p.ForMermaid()
		drawn = p.Mermaid()
	default:
		p = p.ForPage()
		if drawn, err = p.Page(session.Change, report); err != nil {
			return err
		}
	}
	if p.Note != "" {
		fmt.Fprintln(cmd.ErrOrStderr(), p.Note, "To draw less, give a TARGET, or paths after `--`.")
	}
	_, err = io.WriteString(cmd.OutOrStdout(), drawn)
	return err
}

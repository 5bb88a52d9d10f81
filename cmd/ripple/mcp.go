package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"ripple/diff"
	"ripple/internal/app"
	"ripple/internal/app/config"
	"ripple/internal/app/mcp"
)

func init() { register(newMCP) }

func newMCP() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp [TARGET] [-- PATH...]",
		Short: "Serve the change and its graph to a coding agent, over MCP",
		Long: "Serve the change and its graph to a coding agent, over MCP.\n\n" +
			"It uses standard input and output, unless --http is given. Answers reflect the current files.\n" +
			"Over HTTP it requires a bearer token: RIPPLE_MCP_TOKEN, or else one that it generates and prints.",
		Example: "  ripple mcp\n  ripple mcp --http 8765",
	}
	target := addTargetFlags(cmd)
	address := cmd.Flags().String("http", "", "serve streamable HTTP on loopback, at `[HOST:]PORT`; port 0 is any free one")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		overHTTP := cmd.Flags().Changed("http")
		if target.patchFile == "-" && !overHTTP {
			return errors.New("MCP uses standard input, so the patch cannot; give --patch a file")
		}
		target.stdinTaken = !overHTTP
		server, err := newMCPServer(cmd, target, args)
		if err != nil {
			return err
		}
		if !overHTTP {
			return server.ServeStdio(cmd.Context())
		}
		listener, err := mcp.Listen(*address)
		if err != nil {
			return err
		}
		token, shown := strings.TrimSpace(os.Getenv("RIPPLE_MCP_TOKEN")), "$RIPPLE_MCP_TOKEN"
		if token == "" {
			token = rand.Text()
			shown = token
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "Serving MCP at http://%s/mcp\nClients must send the header  Authorization: Bearer %s\n", listener.Addr(), shown)
		return server.ServeStreamable(cmd.Context(), listener, token)
	}
	return cmd
}

// newMCPServer serves the folder that ripple starts in or, if that is in no repository, the client's.
func newMCPServer(cmd *cobra.Command, target *targetFlags, args []string) (*mcp.Server, error) {
	open := func(dir string) (*app.Session, *config.Config, error) {
		*cmd.Flag("directory").Value.(*folder) = folder(dir) // Set would add it to -C
		session, err := target.open(cmd, args)
		if err != nil {
			return nil, nil, err
		}
		settings, err := loadSettings(cmd, session)
		return session, settings, err
	}
	build, _ := debug.ReadBuildInfo()
	session, settings, err := open(directory(cmd))
	folderIsChosen := cmd.Flags().Changed("directory") || cmd.Flags().Changed("http")
	if errors.Is(err, diff.ErrNoRepository) && !folderIsChosen {
		return mcp.NewOutside(open, version(build)), nil
	} else if err != nil {
		return nil, err
	}
	return mcp.New(session, settings, version(build)), nil
}

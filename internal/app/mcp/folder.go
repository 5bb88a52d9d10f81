package mcp

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"ripple/internal/app"
	"ripple/internal/app/config"
)

// Opener loads the change and the settings of the repository that holds a folder.
type Opener func(folder string) (*app.Session, *config.Config, error)

const rootsRequest = "roots"

var errNoRepository = errors.New(`ripple was started outside a git repository, and the client names none; ` +
	`open one in the client, or give the server the arguments ["-C", "/path/to/repository", "mcp"]`)

// NewOutside returns a server that was started outside any repository, as desktop clients start one.
// It asks the client for its folders at each call, and serves the first that is in a repository.
func NewOutside(open Opener, version string) *Server {
	s := New(nil, nil, version)
	s.open = open
	return s
}

// askForFolders returns the result that has the client repeat a call with its folders, or nil if that is not needed or possible.
//
//nolint:staticcheck // roots are deprecated, but they are how clients name their folders
func (s *Server) askForFolders(call *sdk.CallToolRequest) *sdk.CallToolResult {
	client := call.ClientCapabilities()
	if s.open == nil || call.Params.InputResponses != nil || client == nil || client.RootsV2 == nil {
		return nil
	}
	return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{rootsRequest: &sdk.ListRootsParams{}}}
}

// followClient opens the first of the client's folders that is in a repository. The caller holds the lock.
//
//nolint:staticcheck // as above
func (s *Server) followClient(call *sdk.CallToolRequest) error {
	listed, ok := call.Params.InputResponses[rootsRequest].(*sdk.ListRootsResult)
	if !ok {
		return errNoRepository
	}
	failure := errNoRepository
	for _, root := range listed.Roots {
		folder, ok := folderOf(root.URI)
		if !ok {
			continue
		}
		if folder == s.folder {
			return nil
		}
		session, settings, err := s.open(folder)
		if err == nil {
			s.folder, s.session, s.settings = folder, session, settings
			return nil
		}
		failure = fmt.Errorf("cannot open the client's folder: %w", err)
	}
	return failure
}

func folderOf(uri string) (folder string, ok bool) {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "file" || u.Path == "" {
		return "", false
	}
	if runtime.GOOS == "windows" { // file:///c%3A/work/shop
		u.Path = strings.TrimPrefix(u.Path, "/")
	}
	return filepath.FromSlash(u.Path), true
}

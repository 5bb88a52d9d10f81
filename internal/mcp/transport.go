package mcp

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// ServeStdio serves the client on standard input and output, until it leaves or ctx ends.
func (s *Server) ServeStdio(ctx context.Context) error {
	if err := s.protocol.Run(ctx, &sdk.StdioTransport{}); err != nil {
		return fmt.Errorf("cannot follow the client: %w; let an MCP client start `ripple mcp`", err)
	}
	return nil
}

// Listen opens PORT or HOST:PORT, which must be on loopback: the server asks for no password.
func Listen(address string) (net.Listener, error) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil || port == "" || strings.Trim(port, "0123456789") != "" {
		return nil, fmt.Errorf("%q is no address; write a port, or 127.0.0.1:PORT", strings.TrimPrefix(address, ":"))
	}
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	if !net.ParseIP(host).IsLoopback() {
		return nil, fmt.Errorf("%s is not loopback, and whoever reaches the server can read the code; use 127.0.0.1:%s", host, port)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another port, or 0 for any free one", err)
	}
	return listener, nil
}

// ServeStreamable serves streamable HTTP on a listener, at any path, until ctx ends.
func (s *Server) ServeStreamable(ctx context.Context, listener net.Listener) error {
	// The SDK refuses a foreign Host, but leaves a foreign Origin to us.
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s.protocol },
		&sdk.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true})
	server := &http.Server{Handler: http.NewCrossOriginProtection().Handler(handler), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

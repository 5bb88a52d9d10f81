package mcp

import (
	"context"
	"crypto/subtle"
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

// Listen opens PORT or HOST:PORT, which must be on loopback: the token and the code travel unencrypted.
func Listen(address string) (net.Listener, error) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil || port == "" || strings.Trim(port, "0123456789") != "" {
		return nil, fmt.Errorf("%q is not an address; write a port, or 127.0.0.1:PORT", strings.TrimPrefix(address, ":"))
	}
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	if !net.ParseIP(host).IsLoopback() {
		return nil, fmt.Errorf("%s is not loopback, and the code would cross the network unencrypted; use 127.0.0.1:%s", host, port)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another port, or 0 for any free one", err)
	}
	return listener, nil
}

// ServeStreamable serves streamable HTTP on a listener, at any path, to clients that send the token, until ctx ends.
func (s *Server) ServeStreamable(ctx context.Context, listener net.Listener, token string) error {
	// The SDK refuses a foreign Host, but leaves a foreign Origin to us.
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s.protocol },
		&sdk.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true})
	server := &http.Server{Handler: http.NewCrossOriginProtection().Handler(demandToken(token, handler)), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// demandToken keeps out the machine's other users and programs, all of which can reach loopback.
func demandToken(token string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(strings.TrimSpace(given)), []byte(token)) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "the token is missing or wrong; send the header that `ripple mcp --http` printed", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

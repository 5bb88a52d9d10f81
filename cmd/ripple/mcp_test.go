package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"ripple/internal/testkit/testrepo"
)

// These tests reach the real command with a client that shares no code with the server's SDK.

const (
	oldPrice = "package shop\n\nfunc Price(item string) int {\n\treturn len(item)\n}\n"
	newPrice = "package shop\n\nfunc Price(item string, count int) int {\n\treturn len(item) * count\n}\n"
)

func shopForAgents(t *testing.T) *testrepo.Repo {
	r := testrepo.New(t)
	r.Commit("Start", testrepo.Files{
		"go.mod": "module shop\n", "price.go": oldPrice, ".env": "PASSWORD=opensesame\n",
		"cart.go": "package shop\n\ntype Cart struct{}\n\nfunc (Cart) Total() int {\n\treturn Price(\"tea\")\n}\n",
	})
	r.Git("checkout", "--quiet", "-b", "topic")
	r.Commit("Price by count\n\nBulk orders need it.", testrepo.Files{"price.go": newPrice})
	return r
}

// rippleIn prepares a run of the command with a bare environment.
func rippleIn(t *testing.T, r *testrepo.Repo, args ...string) *exec.Cmd {
	cmd, home := exec.CommandContext(t.Context(), "ripple", args...), t.TempDir()
	cmd.Dir, cmd.Env = r.Dir, []string{"HOME=" + home, "XDG_CONFIG_HOME=" + home, "XDG_CACHE_HOME=" + home}
	return cmd
}

type agent struct {
	*client.Client
	t *testing.T
}

func greet(t *testing.T, c *client.Client, err error) agent {
	t.Helper()
	if err == nil {
		t.Cleanup(func() { _ = c.Close() })
		err = c.Start(t.Context())
	}
	if err == nil {
		_, err = c.Initialize(t.Context(), mcp.InitializeRequest{Params: mcp.InitializeParams{ClientInfo: mcp.Implementation{Name: "test", Version: "1"}}})
	}
	if err != nil {
		t.Fatal(err)
	}
	return agent{c, t}
}

func overStdio(t *testing.T, r *testrepo.Repo, environment ...string) agent {
	c, err := client.NewStdioMCPClient("ripple", append(rippleIn(t, r).Env, environment...), "-C", r.Dir, "mcp")
	return greet(t, c, err)
}

func serveHTTP(t *testing.T, r *testrepo.Repo, env ...string) (address, header string) {
	cmd := rippleIn(t, r, "mcp", "--http", "0")
	cmd.Env = append(cmd.Env, env...)
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	lines := bufio.NewReader(stderr)
	line, _ := lines.ReadString('\n')
	if address = regexp.MustCompile(`http://127\.0\.0\.1:\S+`).FindString(line); address == "" {
		t.Fatalf("no address in %q", line)
	}
	line, _ = lines.ReadString('\n')
	return address, regexp.MustCompile(`Bearer \S+`).FindString(line)
}

func overHTTP(t *testing.T, r *testrepo.Repo) agent {
	address, header := serveHTTP(t, r)
	c, err := client.NewStreamableHttpClient(address, transport.WithHTTPHeaders(map[string]string{"Authorization": header}))
	return greet(t, c, err)
}

// ask returns a tool's answer, with "error: " before a refusal.
func (a agent) ask(tool, arguments string) string {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}})
	if err != nil {
		a.t.Fatalf("%s %s: %v", tool, arguments, err)
	}
	if len(result.Content) != 1 || result.StructuredContent != nil {
		a.t.Fatalf("%s does not answer with one text: %+v", tool, result)
	}
	text := mcp.GetTextFromContent(result.Content[0])
	if result.IsError {
		return "error: " + text
	}
	return text
}

func (a agent) expect(tool, arguments, pattern string) string {
	a.t.Helper()
	answer := a.ask(tool, arguments)
	if !regexp.MustCompile(pattern).MatchString(answer) {
		a.t.Errorf("%s %s does not match %q:\n%s", tool, arguments, pattern, answer)
	}
	return answer
}

func TestAnAgentReviewsAChange(t *testing.T) {
	for name, connect := range map[string]func(*testing.T, *testrepo.Repo) agent{
		"stdio": func(t *testing.T, r *testrepo.Repo) agent { return overStdio(t, r) }, "http": overHTTP,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := shopForAgents(t)
			a := connect(t, r)
			a.expect("change", `{}`, `(?s)^working tree vs merge base with main.*modified price.go \+2 -2.*Price by count\n  Bulk orders`)
			a.expect("map", `{}`, `^cart.go: Cart\ngo.mod\nprice.go \[changed\]: Price$`)
			a.expect("map", `{"path": "cart.go"}`, `5-7 method Cart.Total`)
			a.expect("callers", `{"symbol": "Price"}`, `cart.go:6 in Cart.Total`)
			a.expect("checks", `{}`, `^break .* cart.go:6: .*caused at price.go:3`)

			r.Write(testrepo.Files{"cart.go": "package shop\n\ntype Cart struct{}\n\nfunc (Cart) Total() int { return Price(\"tea\", 2) }\n"})
			a.expect("callers", `{"symbol": "Price"}`, `price.go:3\ncart.go:5 in Cart.Total[^\n]*$`)
			a.expect("checks", `{}`, `finds nothing broken`)

			const remark = `{"file": "price.go", "line": 4, "severity": "major", "body": "A count can be negative"}`
			id, _, _ := strings.Cut(a.expect("comment", remark, `^\w{10} open major price.go:4, from the model`), " ")
			if out, err := rippleIn(t, r, "reject", id).CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			a.expect("findings", `{}`, id+" rejected")
			a.expect("comment", remark, "^"+id+" rejected")
		})
	}
}

func TestAnAgentsMistakesAreAnswered(t *testing.T) {
	r := shopForAgents(t)
	a := overStdio(t, r)
	a.expect("callers", `{}`, `^error: .*"symbol"`)
	a.expect("callers", `{"symbol": "Nothing"}`, `^error: no definition named "Nothing"`)
	a.expect("map", `{"path": ".."}`, `^error: no file lies`)
	a.expect("change", `{"page": 9}`, `^error: there is no page 9`)
	a.expect("file_lines", `{"path": ".env"}`, `^error: .*withheld`)
	a.expect("comment", `{"file": "price.go", "line": 99, "body": "Far"}`, `^error: .*has 5 lines`)
	a.expect("comment", `{"file": "price.go", "line": 4, "body": "Sure", "state": "accepted"}`, `^error: .*state`)

	index, _ := os.ReadFile(r.Path(".git/index"))
	r.Write(testrepo.Files{".git/index": "damaged"})
	a.expect("change", `{}`, `^error: cannot read the index`)
	r.Write(testrepo.Files{".git/index": string(index)})
	a.expect("change", `{}`, `modified price.go`)
}

func TestLongAnswersComeInPages(t *testing.T) {
	r := shopForAgents(t)
	const count = 300
	for i := range count {
		r.Write(testrepo.Files{fmt.Sprintf("stock/shelf%d/item%d.txt", i%3, i): fmt.Sprint(i)})
	}
	r.Git("add", "stock")
	a := overStdio(t, r)
	a.expect("map", `{}`, `^stock/shelf0/ \(files: 100\) \[changed\]\nstock/shelf1/.*\nstock/shelf2/.*\ncart.go`)
	listed := 0
	for page, more := 1, true; more; page++ {
		answer := a.ask("change", fmt.Sprintf(`{"page": %d}`, page))
		if len(answer) > 4100 {
			t.Errorf("page %d has %d bytes", page, len(answer))
		}
		listed, more = listed+strings.Count(answer, "added stock/"), strings.HasSuffix(answer, "for more)")
	}
	if listed != count {
		t.Errorf("the pages list %d of %d files", listed, count)
	}
}

func TestTheManualListsEveryTool(t *testing.T) {
	list, err := overStdio(t, shopForAgents(t)).ListTools(t.Context(), mcp.ListToolsRequest{})
	if err != nil {
		t.Fatal(err)
	}
	var served, listed []string
	for _, tool := range list.Tools {
		served = append(served, tool.Name)
		if *tool.Annotations.ReadOnlyHint != (tool.Name != "comment") {
			t.Errorf("%s is wrongly marked as read-only, or as not", tool.Name)
		}
	}
	page, _ := os.ReadFile("../../docs/agents.md")
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` \\|").FindAllSubmatch(page, -1) {
		listed = append(listed, string(row[1]))
	}
	if slices.Sort(listed); !slices.Equal(listed, served) {
		t.Errorf("docs/agents.md lists %v, and the server has %v", listed, served)
	}
}

func TestWebPagesCannotReachTheServer(t *testing.T) {
	const token = "Bearer made-up"
	address, printed := serveHTTP(t, shopForAgents(t), "RIPPLE_MCP_TOKEN=made-up")
	if printed == token {
		t.Error("the token from the environment is printed")
	}
	for name, c := range map[string]struct {
		origin, host, token string
		status              int
	}{
		"a client":         {token: token, status: http.StatusOK},
		"no token":         {status: http.StatusUnauthorized},
		"a wrong token":    {token: token + "x", status: http.StatusUnauthorized},
		"a foreign origin": {token: token, origin: "https://example.com", status: http.StatusForbidden},
		"a foreign name":   {token: token, host: "example.com", status: http.StatusForbidden},
	} {
		request, _ := http.NewRequest(http.MethodPost, address, strings.NewReader(`{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`))
		request.Host = c.host
		request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Origin": {c.origin}, "Authorization": {c.token}}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if _ = response.Body.Close(); response.StatusCode != c.status {
			t.Errorf("%s got status %d, want %d", name, response.StatusCode, c.status)
		}
	}
}

// folders is a client's list of roots.
type folders []string

func (f *folders) ListRoots(context.Context, mcp.ListRootsRequest) (*mcp.ListRootsResult, error) {
	result := &mcp.ListRootsResult{Roots: []mcp.Root{}}
	for _, dir := range *f {
		result.Roots = append(result.Roots, mcp.Root{URI: (&url.URL{Scheme: "file", Path: dir}).String()})
	}
	return result, nil
}

func TestMCPStartsOutsideARepository(t *testing.T) {
	r := shopForAgents(t)
	start := func(options ...client.ClientOption) agent {
		outside := transport.WithCommandFunc(func(context.Context, string, []string, []string) (*exec.Cmd, error) {
			cmd := rippleIn(t, r, "mcp")
			cmd.Dir = t.TempDir()
			return cmd, nil
		})
		return greet(t, client.NewClient(transport.NewStdioWithOptions("ripple", nil, nil, outside), options...), nil)
	}
	if got := start().ask("change", "{}"); !strings.HasPrefix(got, "error: ") || !strings.Contains(got, `"-C"`) {
		t.Errorf("with no roots: %s", got)
	}
	roots := &folders{t.TempDir(), r.Dir}
	a := start(client.WithRootsHandler(roots))
	if got := a.ask("callers", `{"symbol": "Price"}`); !strings.Contains(got, "cart.go:6") {
		t.Errorf("with roots: %s", got)
	}
	*roots = (*roots)[:1]
	if got := a.ask("change", "{}"); !strings.Contains(got, "not a git repository") {
		t.Errorf("once the folder is closed: %s", got)
	}
}

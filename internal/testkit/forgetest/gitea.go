package forgetest

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// Gitea is a real Gitea on loopback, with the users "author" and "reviewer".
type Gitea struct {
	URL string
	// Tokens holds each user's token.
	Tokens map[string]string
}

const giteaSettings = `RUN_MODE = prod
WORK_PATH = %[1]s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]d
ROOT_URL = http://127.0.0.1:%[2]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[api]
; so that lists have to be paged
MAX_RESPONSE_ITEMS = 2
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
`

// StartGitea runs the gitea on the PATH until the test ends. With none, the test is skipped, but never in CI.
func StartGitea(t *testing.T) *Gitea {
	t.Helper()
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	program, err := exec.LookPath("gitea")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("needs gitea")
	}
	must(err)
	dir, err := os.MkdirTemp("", "gitea") // not the test's own folder, which another user cannot enter
	must(err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	port := free.Addr().(*net.TCPAddr).Port
	must(free.Close())
	settings := filepath.Join(dir, "app.ini")
	must(os.WriteFile(settings, fmt.Appendf(nil, giteaSettings, filepath.ToSlash(dir), port), 0o600))
	program, user, err := unprivileged(program, dir)
	must(err)
	command := func(args ...string) *exec.Cmd {
		c := exec.Command(program, append([]string{"--config", settings}, args...)...)
		c.Dir, c.Env, c.SysProcAttr = dir, []string{"HOME=" + dir, "USER=gitea", "PATH=" + os.Getenv("PATH")}, user
		return c
	}
	run := func(args ...string) []byte {
		out, err := command(args...).CombinedOutput()
		if err != nil {
			t.Fatalf("gitea %s: %v\n%s", args[0], err, out)
		}
		return out
	}

	run("migrate")
	g := &Gitea{URL: fmt.Sprint("http://127.0.0.1:", port), Tokens: map[string]string{}}
	for _, name := range []string{"author", "reviewer"} {
		out := run("admin", "user", "create", "--username", name, "--email", name+"@example.com", "--random-password", "--must-change-password=false", "--access-token")
		g.Tokens[name] = string(regexp.MustCompile(`\b[0-9a-f]{40}\b`).Find(out))
	}
	var log bytes.Buffer
	server := command("web")
	server.Stdout, server.Stderr, server.WaitDelay = &log, &log, time.Second
	must(server.Start())
	t.Cleanup(func() {
		_ = server.Process.Kill()
		if _ = server.Wait(); t.Failed() {
			t.Log(log.String())
		}
	})
	must(g.Await("/version", "version"))
	return g
}

// Call calls the API as a user. A refusal is an error.
func (g *Gitea) Call(user, method, path, body string) ([]byte, error) {
	request, err := http.NewRequest(method, g.URL+"/api/v1"+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Authorization": {"token " + g.Tokens[user]}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusBadRequest {
		err = fmt.Errorf("%s %s: %s: %s", method, path, response.Status, answer)
	}
	return answer, err
}

// Await reads a path until its answer holds some text, since Gitea takes a push in through a queue.
func (g *Gitea) Await(path, text string) error {
	for deadline := time.Now().Add(3 * time.Minute); ; time.Sleep(100 * time.Millisecond) {
		answer, err := g.Call("author", http.MethodGet, path, "")
		if err == nil && bytes.Contains(answer, []byte(text)) {
			return nil
		} else if time.Now().After(deadline) {
			return fmt.Errorf("%s never held %q: %s (%w)", path, text, answer, err)
		}
	}
}

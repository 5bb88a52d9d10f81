//go:build unix

package main

import (
	"encoding/base64"
	"fmt"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"ripple/internal/testkit/forgetest"
	"ripple/internal/testkit/modeltest"
	"ripple/internal/testkit/testrepo"
	"ripple/internal/testkit/testterm"
)

// TestTerminal drives the built binary in a pseudo-terminal that, unless a case says so, never answers.
func TestTerminal(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "ripple")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for name, steps := range map[string]func(desk){
		"main job at 80x24": func(d desk) { mainJob(d, 80, 24) }, "main job at 180x50": func(d desk) { mainJob(d, 180, 50) },
		"version": versionAsksNothing, "light terminal": lightTerminal, "piped patch": pipedPatch, "live reload": liveReload,
		"editor": editorAtTheLine, "restored": restoredHoweverItEnds, "suspend": suspendAndResume, "resize": resizeToOneCell,
		"bad settings": badSettings, "request": threadsAndPost, "coverage": coverageMarks,
		"slow colour": slowColourAnswer, "cloud model": cloudModel,
		"exports": exportsCannotSteer,
	} {
		t.Run(name, func(t *testing.T) { steps(newDesk(t, binary)) })
	}
}

// desk is a user's machine: a repository on a branch, a home, and no git on the PATH.
type desk struct {
	*testing.T
	binary, home string
	repo         *testrepo.Repo
}

const priceFile = "package price\n\n// Net takes the discount off.\nfunc Net(gross, percent int) int {\n\treturn gross - gross*percent/100\n}\n"

func newDesk(t *testing.T, binary string) desk {
	repo := testrepo.New(t)
	repo.Commit("Start", testrepo.Files{
		"go.mod":           "module example.com/shop\n",
		"price/price.go":   priceFile,
		"bill/bill.go":     "package bill\n\nimport \"example.com/shop/price\"\n\nfunc Invoice() int {\n\tamountDue := price.Net(80, 5)\n\treturn amountDue\n}\n",
		"web/web.go":       "package web\n\nimport \"example.com/shop/bill\"\n\nfunc ServeBill() { bill.Invoice() }\n",
		"tennis/tennis.go": "package tennis\n\nfunc Net() {}\n\nfunc Volley() { Net() }\n",
	})
	repo.Git("checkout", "-q", "-b", "topic")
	repo.Commit("Reorder", testrepo.Files{"price/price.go": strings.Replace(priceFile, "gross*percent/100", "percent/100*gross", 1)})
	return desk{t, binary, t.TempDir(), repo}
}

func (d desk) command(env []string, args ...string) *exec.Cmd {
	command := exec.Command(d.binary, args...)
	command.Dir = d.repo.Dir
	command.Env = append([]string{
		"HOME=" + d.home, "XDG_CONFIG_HOME=" + d.home, "XDG_CACHE_HOME=" + d.home, "PATH=" + d.home,
		"TERM=xterm-256color", "COLORTERM=truecolor", "SSH_TTY=far",
	}, env...)
	return command
}

// window is a terminal whose failures end the test.
type window struct {
	*testterm.Terminal
	t *testing.T
}

func (d desk) open(command *exec.Cmd, width, height int, background color.Color) window {
	d.Helper()
	terminal, err := testterm.Start(command, width, height, background)
	if err != nil {
		d.Fatal(err)
	}
	d.Cleanup(terminal.Close)
	return window{terminal, d.T}
}

func (d desk) explore(env ...string) window {
	d.Helper()
	return d.open(d.command(env), 100, 30, nil).press("", "percent/100*gross")
}

func (w window) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// press types keys, and waits until the screen shows all the texts.
func (w window) press(keys string, texts ...string) window {
	w.t.Helper()
	w.Type(keys)
	w.must(w.See(texts...))
	return w
}

func (w window) ends(status int) window {
	w.t.Helper()
	got, err := w.Wait()
	if w.must(err); got != status {
		w.t.Fatalf("exit status %d, not %d:\n%s", got, status, w.Screen())
	}
	w.must(w.Until("the terminal to be restored", w.Restored))
	return w
}

func mainJob(d desk, width, height int) {
	finding := func(severity, title string) modeltest.Finding {
		return modeltest.Finding{File: "price/price.go", Line: 5, Quote: "percent/100*gross", Severity: severity, Title: title, Body: title + "."}
	}
	nit := finding("nit", "Rename a parameter")
	nit.Line, nit.Quote = 6, "}"
	release := make(chan struct{})
	reply := modeltest.Review("Divides too early.", 7, finding("major", "Integer division loses the discount"), nit)
	reply.Wait = release
	server := modeltest.New(d, modeltest.Always(reply, modeltest.Verdict("confirmed", "So it does.")))

	// The change, and its callers two levels deep, with no key pressed and no model.
	w := d.open(d.command(nil), width, height, nil).press("", "price.go", "percent/100*gross", "Net", "Invoice", "ServeBill")
	if strings.Contains(w.Screen(), "Volley") {
		d.Errorf("a namesake's caller is shown:\n%s", w.Screen())
	}
	w.press("\t\r", "amountDue := price.Net(80, 5)", "references").press("\x1b", "percent/100*gross")
	w.press("r", "No model is named").press("\x1b", "? help").press("q").ends(0)

	// A review, during which the screen stays live.
	w = d.open(d.command(server.Env()), width, height, nil).press("", "percent/100*gross")
	w.press("r", "Esc cancels").press("?", "Start here").press("\x1b", "percent/100*gross")
	close(release)
	w.press("", "Integer division loses the discount", "a accept")
	if sent := server.Requests()[0].Text; !strings.Contains(sent, "percent/100*gross") || !strings.Contains(sent, "amountDue") {
		d.Errorf("the model was not sent the hunk and its caller:\n%s", sent)
	}
	w.press("a", "✓ accepted").press(".", "Rename a parameter.").press("x", "✗ rejected")
	w.press("q").ends(0).press("", "Accepted 1 finding", "price/price.go:5", "ripple export")

	// The decisions are kept, and the accepted finding is copied and exported.
	w = d.open(d.command(nil), width, height, nil).press("", "✓ accepted").press("y", "Copied 1 finding")
	exported, err := d.command(nil, "export").Output()
	if err != nil || !strings.Contains(string(exported), "Integer division") || strings.Contains(string(exported), "Rename") {
		d.Errorf("exported %q, %v", exported, err)
	}
	copied, _ := base64.StdEncoding.DecodeString(regexp.MustCompile(`\x1b]52;c;([^\a]*)`).FindStringSubmatch(w.Output())[1])
	if string(copied) != string(exported) {
		d.Errorf("copied %q, but exported %q", copied, exported)
	}
	w.press("q").ends(0)
}

// Bubble Tea would ask the terminal for its colours, and wait five seconds for the answer.
func versionAsksNothing(d desk) {
	w := d.open(d.command(nil, "--version"), 80, 24, nil).ends(0).press("", "ripple version devel")
	if strings.Contains(w.Output(), "\x1b") {
		d.Errorf("it wrote %q", w.Output())
	}
}

func exportsCannotSteer(d desk) {
	const code = "\treturn 1 // \x1b]0;title\a\u009b2J"
	d.repo.Git("commit", "-q", "--allow-empty", "-m", code) // for the briefing
	if out, err := d.command(nil, "comment", "price/price.go:5", code, "--accept", "--suggestion", code).CombinedOutput(); err != nil {
		d.Fatalf("%v: %s", err, out)
	}
	for _, format := range exportFormats() {
		w := d.open(d.command(nil, "export", "--format", format), 200, 200, nil).ends(0).press("", "U+009B")
		if strings.ContainsAny(w.Output(), "\x1b\a\u009b") {
			d.Errorf("%s wrote %q", format, w.Output())
		}
	}
	if piped, _ := d.command(nil, "export", "--format", "patch").Output(); !strings.Contains(string(piped), "+"+code+"\n") {
		d.Errorf("the piped patch is %q", piped)
	}
}

func lightTerminal(d desk) {
	w := d.open(d.command(nil), 80, 24, color.White)
	w.must(w.Until("a light background", func() bool { return strings.Contains(w.Output(), "48;2;252;252;250") }))
	w.press("", "percent/100*gross").press("q").ends(0)
}

// Over a slow link the answer comes in pieces, and the r of "rgb" is the key that sends a hunk.
func slowColourAnswer(d desk) {
	server := modeltest.New(d, modeltest.Always(modeltest.Review("Fine.", 1)))
	const answer = "\x1b]11;rgb:ffff/ffff/ffff\x1b\\"
	for _, pieces := range [][]string{{answer[:1], answer[1:]}, strings.Split(answer, "")} {
		w := d.explore(server.Env()...)
		for _, piece := range pieces {
			w.Type(piece)
			time.Sleep(20 * time.Millisecond)
		}
		w.must(w.Until("a light background", func() bool { return strings.Contains(w.Output(), "48;2;252;252;250") }))
		w.press("q").ends(0)
	}
	if n := len(server.Requests()); n > 0 {
		d.Errorf("%d requests were sent", n)
	}
}

func cloudModel(d desk) {
	release := make(chan struct{})
	reply := modeltest.Review("Fine.", 1)
	reply.Wait = release
	server := modeltest.New(d, modeltest.Always(reply))
	server.RemoteHost = "https://cloud.example"
	env := []string{"RIPPLE_MODEL=ollama/test", "RIPPLE_BASE_URL=" + server.URL, "RIPPLE_API_KEY=" + modeltest.Key}
	const warning = "test is a remote model: your code goes on to https://cloud.example"
	w := d.explore(env...).press("r", warning)
	close(release)
	w.press("", "remote model at https://cloud.example").press("q").ends(0)
	for _, args := range [][]string{{"review"}, {"review", "--hunk", "price/price.go", "--ask", "Why?"}} {
		if out, err := d.command(env, args...).CombinedOutput(); err != nil || !strings.HasPrefix(string(out), warning) {
			d.Errorf("%v printed %q, %v", args, out, err)
		}
	}
}

func pipedPatch(d desk) {
	command := d.command(nil)
	command.Stdin = strings.NewReader(d.repo.Git("diff", "main") + "\n")
	d.open(command, 100, 30, nil).press("", "patch", "percent/100*gross", "Invoice").press("?", "next hunk").press("q").ends(0)
}

func liveReload(d desk) {
	w := d.explore()
	for i := range 200 {
		d.repo.Write(testrepo.Files{"price/price.go": strings.Replace(priceFile, "gross*percent/100", fmt.Sprint("discount", i), 1)})
	}
	w.press("", "discount199")
	d.repo.Write(testrepo.Files{"fresh/deep/file.txt": "in a new folder\n"})
	w.press("", "file.txt", "discount199").press("q").ends(0)
}

func editorAtTheLine(d desk) {
	log := filepath.Join(d.home, "log")
	w := d.explore(`EDITOR=edit() { [ -t 0 ] && [ -t 1 ] && echo "$TERM $*" >`+log+`; echo '// edited' >>"$2"; }; edit`).press("e", "// edited")
	if got, _ := os.ReadFile(log); !regexp.MustCompile(`^xterm-256color \+5 /.*/price/price.go\n$`).Match(got) {
		d.Errorf("the editor saw %q", got)
	}
	w.press("q").ends(0)
}

func restoredHoweverItEnds(d desk) {
	d.explore().press("\x03").ends(0)
	d.explore().press("c", "Comment on").press("\x03").ends(0)
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT} {
		w := d.explore()
		w.must(w.Signal(signal))
		w.ends(0)
	}
	// Under a shell, as in real use: when a session's leader dies, its terminal goes with it.
	for signal, report := range map[string]string{"ABRT": "goroutine", "KILL": ""} {
		w := d.shell().press(`sh -c 'echo $$ >~/pid; exec `+d.binary+`'`+"\n", "percent/100*gross")
		if out, err := exec.Command("/bin/sh", "-c", "kill -"+signal+` $(cat "$0")`, filepath.Join(d.home, "pid")).CombinedOutput(); err != nil {
			d.Fatalf("%v: %s", err, out)
		}
		w.must(w.Until("the terminal to be restored", func() bool {
			_, after, _ := strings.Cut(w.Output(), "\x1b[?1049l")
			return w.Restored() && strings.Contains(after, report)
		}))
	}
}

// shell opens an interactive shell that leaves the terminal's modes alone.
func (d desk) shell() window {
	d.Helper()
	dash, err := exec.LookPath("dash")
	if err != nil {
		d.Skip("needs dash")
	}
	command := d.command([]string{"PS1=ready> ", "PATH=/usr/bin:/bin"})
	command.Path, command.Args = dash, []string{"dash", "-i"}
	return d.open(command, 100, 30, nil).press("", "ready>")
}

func suspendAndResume(d desk) {
	w := d.shell().press(d.binary+"\n", "percent/100*gross").press("\x1a", "Stopped")
	w.must(w.Until("the terminal to be restored", w.Restored))
	w.press("fg\n", "percent/100*gross").press("?", "next hunk").press("q", "ready>").press("exit\n").ends(0)
}

func resizeToOneCell(d desk) {
	w := d.explore()
	for _, size := range [][2]int{{1, 1}, {200, 2}, {3, 60}, {170, 40}} {
		w.must(w.Resize(size[0], size[1]))
		w.Type("j\tk")
	}
	w.press("?", "next hunk", "accept this finding").press("q").ends(0)
}

func badSettings(d desk) {
	for content, want := range map[string]string{
		"\ntheme = \"drak\"\n":                                   `config.toml:2: no theme named "drak"`,
		"[keys]\nhunk.nxet = \"J\"\n":                            `config.toml:2: no action is named "hunk.nxet"; did you mean "hunk.next"?`,
		"theme = \"mine\"\n[themes.mine]\naccent = \"purple\"\n": `config.toml:3: theme "mine": accent = "purple" is no colour`,
	} {
		d.repo.At(d.home).Write(testrepo.Files{"ripple/config.toml": content})
		d.open(d.command(nil), 400, 10, nil).ends(2).press("", want)
	}
}

func threadsAndPost(d desk) {
	server := forgetest.GitHub()
	defer server.Close()
	d.repo.Git("update-ref", "refs/pull/7/head", "topic")
	d.repo.Git("remote", "add", "origin", server.URL+"/acme/shop.git")
	d.repo.Git("config", "url.file://"+d.repo.Dir+".insteadOf", server.URL+"/acme/shop.git")
	_, hunks, _ := strings.Cut(d.repo.Git("diff", "main"), "\n@@")
	server.Base, server.Head = d.repo.Git("rev-parse", "main"), d.repo.Git("rev-parse", "topic")
	server.Files = []forgetest.File{{Path: "price/price.go", OldPath: "price/price.go", Patch: "@@" + hunks}}
	server.Notes = []forgetest.Note{{ID: 1, Author: "grace", Path: "price/price.go", New: 5, Body: "Is the order on purpose?"}}
	writes := func() (n int) {
		server.Do(func() { n = len(server.Writes) })
		return n
	}

	env := []string{"GH_HOST=" + server.URL, "GH_ENTERPRISE_TOKEN=" + forgetest.Token, "PATH=" + os.Getenv("PATH")}
	w := d.open(d.command(env, server.URL+"/acme/shop/pull/7"), 120, 40, nil).press("", "percent/100*gross", "grace", "Is the order on purpose?")
	w.press("cThis was right.\r", "✓ accepted").press("P", "Request changes").press("Request\r", "whole review").press("\r", "Send what follows", "This was right.")
	if writes() > 0 {
		d.Error("it posted before it was told to")
	}
	w.press("\r", "Requested changes")
	// The list shows the threads as they were when it opened, and they are fetched again only after the post.
	for tries, listed := 0, false; !listed; tries++ {
		if tries == 500 {
			d.Fatalf("the posted comment never became a thread:\n%s", w.Screen())
		}
		listed = strings.Contains(w.press("L", "Findings: type", "Esc close").Screen(), "me: This was right.")
		w.press("\x1b", "? help", "percent/100*gross")
	}
	w.must(w.Until("the posted comment to show once", func() bool { return strings.Count(w.Screen(), "This was right.") == 1 }))
	w.press("ggT", "ga reply", "x reject").press("T", "c reply", "K resolve").press("c", "Reply to grace").press("It is.\r", "thread · unsent", "Your next post")
	w.press("K", "resolve with your next post").press("gp", "Open requests", "Sum in cents", "no checks").press("\x1b", "? help")
	w.press("Q", "2 answers to threads").press("P", "Send what follows", "as a reply", "Resolve thread").press("\r", "Answered on").press("", "thread · resolved")
	w.press("q").ends(0)
	server.Do(func() {
		if reply := server.Notes[len(server.Notes)-1]; reply.ReplyTo != 1 || !server.Notes[0].Resolved {
			d.Errorf("the forge holds %+v", server.Notes)
		}
		if last := server.Notes[1]; last.Old != 5 || !strings.Contains(last.Body, "This was right.") || len(server.Verdicts) != 1 {
			d.Errorf("the forge holds %+v and %v", server.Notes, server.Verdicts)
		}
	})
}

func coverageMarks(d desk) {
	d.repo.At(d.home).Write(testrepo.Files{"cover.out": "mode: set\nexample.com/shop/price/price.go:4.34,6.2 1 0\n"})
	d.open(d.command(nil, "--coverage", filepath.Join(d.home, "cover.out"), "--split"), 180, 30, nil).press("", "5 +░", "1 not run").press("q").ends(0)
}

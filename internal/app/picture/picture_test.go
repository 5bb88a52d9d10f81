package picture

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/internal/testkit/testchange"
)

const markup = `</script><img src=x onerror="hit=1">{data}\N"]; end`

// chain returns functions that each call the next, fifty to a file, and one more that is named in markup.
func chain(count int) (*Picture, *change.Change) {
	p, files := &Picture{Title: markup}, change.Memory{markup + "/a.js": markup}
	last := symbol.Symbol{Name: markup, Kind: symbol.Function, File: markup + "/a.js", Line: 1, Start: 1, End: 1}
	for i := range count {
		line := i%50 + 1
		next := symbol.Symbol{Name: fmt.Sprint("fn", i), Kind: symbol.Function, File: fmt.Sprintf("p%d/f%d.go", i/100, i/50), Line: line, Start: line, End: line}
		files[next.File] += "func " + next.Name + "() {}\n"
		_ = p.Add(symbol.Edge{Relation: symbol.Calls, From: last, To: next})
		last = next
	}
	return p, &change.Change{Head: files}
}

func TestMermaidKeepsNamesAsText(t *testing.T) {
	p, _ := chain(1)
	want := `n0["#60;/script#62;#60;img src#61;x onerror#61;#34;hit#61;1#34;#62;#123;data#125;#92;N#34;#93;#59; end"]`
	if got := p.Mermaid(); !strings.Contains(got, want) || strings.Contains(got, "<") {
		t.Errorf("got\n%s\nwant it to hold %s", got, want)
	}
}

func TestMermaidFoldsToFit(t *testing.T) {
	for count, note := range map[int]string{250: "", 2000: "shows files", 20_000: "shows packages", 40_000: "best connected of 401 packages"} {
		p, _ := chain(count)
		p = p.ForMermaid()
		drawn := p.Mermaid()
		if links := strings.Count(drawn, "->"); len(drawn) > 50_000 || links > 500 || links == 0 || !strings.Contains(p.Note, note) || note == "" && p.Note != "" {
			t.Errorf("%d nodes: %d bytes, %d links and the note %q", count, len(drawn), links, p.Note)
		}
	}
}

func TestGraphvizKeepsNamesAsText(t *testing.T) {
	p, _ := chain(3)
	dot := exec.Command(installed(t, "dot"), "-Tsvg")
	dot.Stdin = strings.NewReader(p.DOT())
	svg, err := dot.Output()
	if err != nil || !strings.Contains(html.UnescapeString(string(svg)), ">"+markup+"</text>") || strings.Count(string(svg), `class="edge"`) != 3 {
		t.Errorf("error %v in\n%s", err, svg)
	}
}

// drive has a script in testdata use a picture's page in Chromium, and returns its log.
func drive(t *testing.T, script string, p *Picture, c *change.Change, report *impact.Report) string {
	browser := installed(t, "chromium", "chromium-browser", "google-chrome")
	page, err := p.ForPage().Page(c, report)
	if err != nil {
		t.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir("testdata")))
	mux.HandleFunc("/page", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) })
	server := httptest.NewServer(mux)
	defer server.Close()

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir=" + t.TempDir(), "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium will not start as root otherwise
	}
	dom, err := exec.CommandContext(t.Context(), browser, append(args, server.URL+"/"+script)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	_, got, _ := strings.Cut(string(dom), `<pre id="log">`)
	got, _, _ = strings.Cut(got, "</pre>")
	return got
}

func TestAChangeOpensOnItsChapters(t *testing.T) {
	c := testchange.New(change.Memory{}, change.Memory{"a.js": markup + "\n"})
	d, _ := c.Files[0].Diff()
	report := &impact.Report{
		Symbols:  []impact.Radius{{Changed: impact.Changed{Symbol: symbol.Symbol{Name: "f", File: "a.js"}, Change: impact.Added}}},
		Chapters: []impact.Chapter{{Title: markup, Parts: []impact.Part{{Of: c.Files[0], Hunk: &d.Hunks[0]}}}},
	}
	want := fmt.Sprintf("open: summary\nchapter: summary,.added\ngraph: canvas\nback: summary,.added\nmarkup: %d,0,\n", len(markup)+1)
	if got := drive(t, "chapters.html", OfRadius(report), c, report); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestPageInChromium(t *testing.T) {
	p, c := chain(2000)
	got := drive(t, "drive.html", p, c, nil)
	want := fmt.Sprintf(`open: 2001 nodes, 2000 links
search: fn1234 func fn1234() {}
neighbours: fn1233,fn1235
click: fn1234
pan: fn1234
below: fn1235
zoom: fn1234
follow: fn1233
markup: %d,%[1]d,0,
`, len(markup))
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

// installed returns the first of some programs that is on the PATH. With none, the test is skipped, but never in CI.
func installed(t *testing.T, names ...string) string {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("needs %s", names[0])
	}
	t.Skipf("needs %s", names[0])
	return ""
}

package coverage

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/testkit/testchange"
)

func TestMark(t *testing.T) {
	const source = "func f() {\n\tif x {\n\t\t// why\n\t\tg()\n\t}\n}\n"
	head := change.Memory{"lib/go.mod": "module example.com/v2\n", "lib/a.go": source, "a.go": source, "web/src/a.js": source,
		"src/b.js": source, "web/src/b.js": source, "src/c.js": source}
	for name, c := range map[string]struct {
		profile, file, note string
		folder              string
		age                 time.Duration
		want                []int
	}{
		"a module's own file":             {profile: "mode: set\nexample.com/v2/a.go:1.9,2.7 1 1\nexample.com/v2/a.go:2.7,5.3 1 0\n", file: "lib/a.go", want: []int{4}},
		"run by one binary":               {profile: "mode: set\nexample.com/v2/a.go:2.7,5.3 1 0\nmode: set\nexample.com/v2/a.go:2.7,5.3 1 1\n"},
		"from a subproject":               {profile: "\ufeffSF:src/a.js\r\nDA:2,1\r\nDA:4,0,abc\r\nend_of_record", file: "web/src/a.js", want: []int{4}},
		"from another machine":            {profile: "TN:\nSF:/ci/job/lib/a.go\nDA:4,0\n", file: "lib/a.go", want: []int{4}},
		"in its package":                  {profile: "SF:src/b.js\nDA:4,0\n", folder: "web/coverage", file: "web/src/b.js", want: []int{4}},
		"in the root":                     {profile: "SF:src/b.js\nDA:4,0\n", folder: "coverage", file: "src/b.js", want: []int{4}},
		"spelt from the root":             {profile: "SF:web/src/b.js\nDA:4,0\n", folder: "web/coverage", file: "web/src/b.js", want: []int{4}},
		"moved out of its package":        {profile: "SF:src/a.js\nDA:4,1\nSF:src/b.js\nDA:4,0\n", file: "web/src/b.js", want: []int{4}},
		"of a file that its package lost": {profile: "SF:src/a.js\nDA:4,1\nSF:src/c.js\nDA:4,0\n", folder: "web"},
		"older than the file":             {profile: "SF:a.go\nDA:4,0\n", age: 2 * time.Hour, note: "older than 1 changed file"},
		"of an older file":                {profile: "SF:a.go\nDA:4,0\nDA:90,0\n", note: "past its end"},
	} {
		t.Run(name, func(t *testing.T) {
			profile, err := Read(startedIn(c.folder), write(t, c.profile), "profile")
			if err != nil {
				t.Fatal(err)
			}
			report := &impact.Report{}
			for _, f := range testchange.New(nil, head).Files {
				f.Written = func() time.Time { return time.Now().Add(c.age - time.Hour) }
				report.Files = append(report.Files, impact.File{File: f})
			}
			profile.Mark(report, head)
			for _, f := range report.Files {
				if want := map[string][]int{c.file: c.want}[f.Path]; !slices.Equal(f.Uncovered, want) {
					t.Errorf("%s: lines %v, want %v", f.Path, f.Uncovered, want)
				}
			}
			if notes := strings.Join(report.Notes, " "); !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
				t.Errorf("notes %q, want %q", notes, c.note)
			}
		})
	}
}

func TestReadRefuses(t *testing.T) {
	for profile, want := range map[string]string{"": "neither", "<coverage/>": "neither", "mode: set\na.go:1.1": "line 2", "SF:a.js\nDA:x,1": "line 2"} {
		if _, err := Read(startedIn(""), write(t, profile), "profile"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %q", profile, err, want)
		}
	}
}

func write(t *testing.T, profile string) (dir string) {
	dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "profile"), []byte(profile), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

// startedIn is a repository that was opened in one of its folders.
type startedIn string

func (s startedIn) Relative(string) (string, bool) { return string(s), true }

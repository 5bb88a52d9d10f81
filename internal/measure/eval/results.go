package eval

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/gofrs/flock"

	"ripple/internal/measure/eval/report"
)

const (
	resultsVersion = 1
	resultsFile    = "results.json"
)

// results is all that has been measured into one folder. One process holds it at a time.
type results struct {
	Version int     `json:"version"`
	Parts   []*part `json:"parts"`
	// Machine describes where the latest step ran.
	Machine string `json:"machine"`

	dir  string
	lock *flock.Flock
}

// part is the latest run of one benchmark on one repository or model.
type part struct {
	Benchmark string      `json:"benchmark"`
	Source    string      `json:"source"`
	Steps     []savedStep `json:"steps"`
}

// savedStep has no rows until it has run. Its key is a digest of all that they depend on.
type savedStep struct {
	Key  string `json:"key"`
	Rows []row  `json:"rows"`
}

func openResults(dir string) (r *results, err error) {
	if dir == "" {
		dir, err = cacheFolder("report")
	} else {
		err = os.MkdirAll(dir, 0o777)
	}
	r = &results{dir: dir, lock: flock.New(filepath.Join(dir, ".lock"))}
	locked := false
	if err == nil {
		locked, err = r.lock.TryLock()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write the results: %w; give --out a writable folder", err)
	} else if !locked {
		return nil, fmt.Errorf("another ripple eval is writing to %s; wait for it, or give --out another folder", dir)
	}
	if err := r.read(filepath.Join(dir, resultsFile)); err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

func (r *results) read(file string) error {
	src, err := os.ReadFile(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case json.Unmarshal(src, r) != nil || r.Version != resultsVersion || r.Parts == nil || slices.Contains(r.Parts, nil):
		return fmt.Errorf("%s holds no results that this ripple can read; move it away, or give --out another folder", file)
	}
	return nil
}

func (r *results) close() { _ = r.lock.Unlock() } // the system releases it in any case

func (r *results) save() error {
	r.Version, r.Machine = resultsVersion, fmt.Sprintf("%s/%s, %d cores", runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0))
	src, err := json.Marshal(r)
	if err == nil {
		err = replaceFile(filepath.Join(r.dir, resultsFile), src)
	}
	if err != nil {
		return fmt.Errorf("cannot save the results: %w; check free space, and run it again to resume", err)
	}
	return nil
}

// begin lays out a part anew, with a step for each key. Unless fresh is true, one that did not fail keeps its rows.
func (r *results) begin(benchmark, source string, keys []string, fresh bool) *part {
	i := slices.IndexFunc(r.Parts, func(p *part) bool { return p.Benchmark == benchmark && p.Source == source })
	if i < 0 {
		i, r.Parts = len(r.Parts), append(r.Parts, &part{Benchmark: benchmark, Source: source})
	}
	p, kept := r.Parts[i], map[string][]row{}
	for _, s := range p.Steps {
		if !fresh && !slices.ContainsFunc(s.Rows, func(r row) bool { return r.Failed != "" }) {
			kept[s.Key] = s.Rows
		}
	}
	p.Steps = make([]savedStep, len(keys))
	for i, key := range keys {
		p.Steps[i] = savedStep{key, kept[key]}
	}
	return p
}

// pending returns the indexes of the steps that have yet to run.
func (p *part) pending() (indexes []int) {
	for i, s := range p.Steps {
		if s.Rows == nil {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func tablesOf(parts []*part) []report.Table {
	tables := blankTables()
	for _, p := range parts {
		i := slices.IndexFunc(tables, func(t report.Table) bool { return t.Name == p.Benchmark })
		if i < 0 {
			continue
		}
		for _, s := range p.Steps {
			tables[i].Rows = append(tables[i].Rows, s.Rows...)
		}
		if n := len(p.pending()); n > 0 {
			tables[i].Rows = append(tables[i].Rows, row{Source: p.Source, Subject: fmt.Sprintf("%d steps", n), Values: values{}, Skipped: "the run was interrupted"})
		}
	}
	return tables
}

// writeReport writes the report, its charts and the CSV files, and returns the report's path.
func (r *results) writeReport() (string, error) {
	if len(r.Parts) == 0 {
		return "", fmt.Errorf("%s holds no results; run a benchmark first, with --all, --repo or --benchmark", r.dir)
	}
	files, err := report.Files(fmt.Sprintf("# ripple eval\n\nMeasured on %s. A figure is pooled over its rows. "+
		"In brackets is its 95%% bootstrap interval, where there are five rows or more and they differ.\n", r.Machine), tablesOf(r.Parts))
	for name, content := range files {
		if err == nil {
			err = replaceFile(filepath.Join(r.dir, name), content)
		}
	}
	return filepath.Join(r.dir, report.Name), err
}

// thisBuild tells one binary from another, so that no result outlives the code that it measures.
var thisBuild = sync.OnceValue(func() string {
	self, _ := os.Executable() // without it, all builds look alike
	return stamp(self)
})

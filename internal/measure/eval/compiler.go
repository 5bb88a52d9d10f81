package eval

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"ripple/internal/data/change"
	"ripple/internal/measure/git"
	"ripple/internal/measure/truth"
)

// AskCompiler returns what a language's compiler says about every call in the checkout at root.
func AskCompiler(ctx context.Context, language, root string, log io.Writer) ([]truth.Site, error) {
	home, err := cacheFolder("compilers")
	if err != nil {
		return nil, err
	}
	return truth.Ask(ctx, language, root, home, log)
}

// sites returns the compiler's answers for the head of the change. It asks once, and keeps them.
func (s subject) sites(ctx context.Context) ([]truth.Site, error) {
	if s.Answers != "" && s.HeadCommit == s.Commit {
		return truth.ReadFile(s.Answers, truth.ReadSites)
	}
	if s.Compiler == "" {
		return nil, skipped("no compiler is named; set compiler in the config, or pass --compiler")
	}
	dir, err := cacheFolder("answers")
	if err != nil {
		return nil, err
	}
	file := filepath.Join(dir, fmt.Sprintf("%s-%s.jsonl", s.HeadCommit, digest(truth.Setup(s.Compiler))))
	if sites, err := truth.ReadFile(file, truth.ReadSites); err == nil {
		return sites, nil
	}
	sites, err := s.ask(ctx)
	var out bytes.Buffer
	if err == nil {
		err = truth.WriteSites(&out, sites)
	}
	if err != nil {
		return nil, err
	}
	return sites, replaceFile(file, out.Bytes())
}

// ask checks out the head for the compiler. The folder is the same for each commit, so that what was installed for it serves again.
func (s subject) ask(ctx context.Context) ([]truth.Site, error) {
	dir, err := cacheFolder("checkouts")
	if err != nil {
		return nil, err
	}
	checkout := filepath.Join(dir, digest(s.repo.CommonDir()))
	lock := flock.New(checkout + ".lock")
	if _, err := lock.TryLockContext(ctx, time.Second); err != nil {
		return nil, err
	}
	defer lock.Unlock()          //nolint:errcheck // the system releases it in any case
	defer os.RemoveAll(checkout) //nolint:errcheck // the next run clears it
	err = os.RemoveAll(checkout)
	if err == nil {
		err = git.Borrow(ctx, s.repo.CommonDir(), checkout)
	}
	if err == nil {
		_, err = git.Run(ctx, checkout, "checkout", "--quiet", "--detach", s.HeadCommit)
	}
	if err != nil {
		return nil, err
	}
	return AskCompiler(ctx, s.Compiler, checkout, io.Discard)
}

func (s subject) answers(ctx context.Context) (*truth.Answers, error) {
	sites, err := s.sites(ctx)
	return truth.NewAnswers(sites, func(path string) ([]byte, error) { return change.ReadFile(s.Head, path) }), err
}

// changedFunctions returns the functions that a hunk alters, by the compiler's account: those around its added lines,
// and those that it deletes lines from within.
func changedFunctions(answers *truth.Answers, file string, hunk change.Hunk) []truth.Definition {
	var spans [][2]int
	last := 0 // the latest line of the new side
	for i, line := range hunk.Lines {
		switch {
		case isBlank(line):
		case line.Op == change.Add:
			spans = append(spans, [2]int{line.New, line.New})
		case line.Op == change.Delete && (i+1 == len(hunk.Lines) || hunk.Lines[i+1].Op == change.Keep):
			spans = append(spans, [2]int{last, last + 1})
		}
		last = max(last, line.New)
	}
	return answers.Around(file, spans)
}

func isBlank(line change.Line) bool { return strings.TrimSpace(line.Text) == "" }

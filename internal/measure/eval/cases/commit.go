package cases

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/measure/git"
)

// Branch names the case's change in the repository that [Case.Commit] makes.
const Branch = "refs/ripple/case"

// Commit makes a repository in the empty folder dir, in which the case's change is a real commit.
func (c Case) Commit(ctx context.Context, dir string) error {
	parent, err := c.start(ctx, dir)
	if err != nil {
		return err
	}
	var script bytes.Buffer
	c.writeCommit(&script, change.Old, "Start", parent)
	c.writeCommit(&script, change.New, c.Message, "")
	_, err = git.Feed(ctx, dir, script.Bytes(), "fast-import", "--quiet")
	return err
}

func (c Case) start(ctx context.Context, dir string) (parent string, err error) {
	if c.Repository == "" {
		_, err = git.Run(ctx, dir, "init", "--quiet")
		return "", err
	}
	if parent, err = git.Commit(ctx, c.Repository, c.Base); err != nil {
		return "", fmt.Errorf("cannot find the commit %s in %s (%w); fetch it, or correct the case", c.Base, c.Repository, err)
	}
	return parent, git.Borrow(ctx, c.Repository, dir)
}

// writeCommit writes one side in the language of git fast-import.
func (c Case) writeCommit(script *bytes.Buffer, side change.Side, message, parent string) {
	fmt.Fprintf(script, "commit %s\ncommitter ripple <> 0 +0000\ndata %d\n%s\n", Branch, len(message), message)
	if parent != "" {
		fmt.Fprintf(script, "from %s\n", parent)
	}
	for _, f := range c.Files {
		quoted := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(f.Path) + `"`
		if content := f.on(side); content == nil {
			fmt.Fprintf(script, "D %s\n", quoted)
		} else {
			fmt.Fprintf(script, "M 100644 inline %s\ndata %d\n%s\n", quoted, len(*content), *content)
		}
	}
}

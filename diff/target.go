package diff

import (
	"errors"
	"strings"

	"ripple/internal/data/change"
)

// Target chooses a change. The zero Target compares the working tree with the point where its branch was cut.
type Target struct {
	// Revision is REV (the working tree against its merge base with REV), A...B or A..B.
	Revision string
	// Commit names a commit to compare with its first parent.
	Commit string
	// Staged compares the index with HEAD, or with Revision; Unstaged, the working tree with the index.
	Staged, Unstaged bool
	// Patch is the text of a patch to compare with the working tree, whether applied already or not.
	Patch []byte
	// Request names a pull or merge request, which is fetched without a checkout.
	Request *Request
	// Paths narrows the changed files, as git's pathspecs do. They start from the folder that was opened.
	Paths []string
	// KeepEmpty keeps the zero Target from showing the last commit when nothing is pending.
	KeepEmpty bool
	// WholeBranch keeps a remembered base from narrowing the zero Target, as a gate must see every commit.
	WholeBranch bool
	// Quick skips the hashing of edited files and the search for renames, where there are so many that
	// they would hold up a first frame. The change then says that it is Provisional.
	Quick bool
	// Title, if set, replaces the change's own.
	Title string
	// PartOf, if set, is the change whose key, lineage and rounds this one takes, so that the two share their findings.
	PartOf *change.Change
}

func (t Target) validate() error {
	chosen := 0
	baseOfStaged := t.Staged && !t.isRange() // `--staged main` is one target
	for _, given := range []bool{t.Revision != "" && !baseOfStaged, t.Commit != "", t.Staged, t.Unstaged, t.Patch != nil, t.Request != nil} {
		if given {
			chosen++
		}
	}
	if chosen > 1 {
		return errors.New("more than one change is named; give one of a revision, a range, --commit, --staged, --unstaged, --patch, --pr and --mr")
	}
	return nil
}

func (t Target) isCommit() bool { return t.Commit != "" || strings.HasSuffix(t.Revision, "^!") }

func (t Target) isRange() bool { return strings.Contains(t.Revision, "..") }

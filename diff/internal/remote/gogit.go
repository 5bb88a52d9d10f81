package remote

import (
	"context"
	"errors"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"ripple/diff/internal/store"
)

// objectsOnly is a repository's storage that drops every write of a reference.
type objectsOnly struct{ *filesystem.Storage }

func (objectsOnly) SetReference(*plumbing.Reference) error              { return nil }
func (objectsOnly) CheckAndSetReference(_, _ *plumbing.Reference) error { return nil }

func (r *Remote) goGit() *git.Remote {
	storage := filesystem.NewStorage(osfs.New(r.objects.Layout.CommonDir), cache.NewObjectLRUDefault())
	return git.NewRemote(objectsOnly{storage}, &config.RemoteConfig{Name: "ripple", URLs: []string{r.url()}})
}

// url returns the remote's URL, rewritten by the longest url.*.insteadOf that fits.
func (r *Remote) url() string {
	settings := r.objects.Layout.Config
	typed := append(settings["remote."+r.name+".url"], r.name)[0]
	address, longest := typed, 0
	for _, base := range settings.Subsections("url", "insteadof") {
		for _, prefix := range settings["url."+base+".insteadof"] {
			if rest, ok := strings.CutPrefix(typed, prefix); ok && len(prefix) > longest {
				address, longest = base+rest, len(prefix)
			}
		}
	}
	return address
}

func (r *Remote) listWithoutGit(ctx context.Context, refs *Refs) error {
	listed, err := r.goGit().ListContext(ctx, &git.ListOptions{})
	for _, ref := range listed {
		if hash := ref.Hash(); ref.Type() == plumbing.HashReference {
			refs.IDs[ref.Name().String()] = store.ID(hash[:])
		} else if ref.Name() == plumbing.HEAD {
			refs.head = ref.Target().String()
		}
	}
	return err
}

func (r *Remote) fetchWithoutGit(ctx context.Context, names []string) error {
	options := &git.FetchOptions{Tags: git.NoTags}
	for _, name := range names {
		options.RefSpecs = append(options.RefSpecs, config.RefSpec("+"+name+":refs/ripple/"+name))
	}
	if err := r.goGit().FetchContext(ctx, options); !errors.Is(err, git.NoErrAlreadyUpToDate) {
		return err
	}
	return nil
}

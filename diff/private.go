package diff

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ripple/diff/internal/rules"
	"ripple/diff/internal/store"
	"ripple/internal/data/change"
	"ripple/internal/data/text"
)

// Ignored returns a test of whether an ignore file at the root, with these lines, would hide a file.
func Ignored(patterns []string, ignoreCase bool) func(path string) bool {
	return rules.NewIgnores(ignoreCase).With("", []byte(strings.Join(patterns, "\n"))).Hides
}

// origins answers what the repository knows of a change's files, beyond their content.
type origins struct {
	*loader
	c          *comparison
	attributes []func(path string) rules.Values // the base's and the head's
}

func (l *loader) originsOf(c *comparison) origins {
	return origins{l, c, []func(string) rules.Values{l.attributesOf(c.Base), l.attributesOf(c.Head)}}
}

func (o origins) IgnoresCase() bool { return o.layout.Config.Bool("core.ignorecase", false) }

func (o origins) Untracked(path string) bool { return o.c.untracked[path] }

// encryption matches the name or the command of a filter that encrypts: git-crypt, transcrypt, sops, agecrypt, strongbox.
var encryption = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)crypt|cipher|sops|vault|secret|strongbox|seal|openssl|gpg|pgp|\b(r?age|enc)\b`)
})

// ciphertext matches what git-crypt, Ansible Vault, age, GnuPG and sops store.
var ciphertext = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A(\x00GITCRYPT|\$ANSIBLE_VAULT;|age-encryption\.org/|-----BEGIN (AGE ENCRYPTED FILE|PGP MESSAGE))|` +
		`(?m:^\s*"?(sops_)?mac"?\s*[:=]\s*"?ENC\[AES256_GCM,)`)
})

func (o origins) Encrypted(path string) bool {
	for side, attributes := range o.attributes {
		filter := attributes(path).Filter
		if !rules.IsNamed(filter) || filter == "lfs" {
			continue
		}
		command := o.layout.Config.Get("filter."+filter+".clean") + o.layout.Config.Get("filter."+filter+".process")
		switch inBase := side == 0; {
		case command == "" && !inBase:
			// Nothing is encrypted here. Were the name enough, `*.py filter=crypt` would hide a change from its review.
		case encryption().MatchString(filter + " " + command):
			return true
		case command != "" && !o.survivesFilter(path):
			return true
		}
	}
	return o.decryptedInPlace(path)
}

// survivesFilter reports whether some line of a working file is stored as it is, as under nbstripout but not under a cipher.
func (o origins) survivesFilter(path string) bool {
	const minDistinctive = 8 // bytes; "}" or "---" proves nothing
	work, _ := o.source.Work()
	if work == nil {
		return true
	}
	i, staged := work.Index.Find(path)
	if !staged {
		return false
	}
	stored, _ := o.objects.Blob(work.Index.Entries[i].ID, nil) // what cannot be read shares no line
	shown, _ := change.ReadFile(o.c.Head, path)
	lines := map[string]bool{}
	for line := range strings.Lines(string(stored)) {
		lines[line] = len(strings.TrimSpace(line)) >= minDistinctive
	}
	return string(stored) == string(shown) || slices.ContainsFunc(slices.Collect(strings.Lines(string(shown))), func(line string) bool { return lines[line] })
}

// decryptedInPlace reports whether the base holds ciphertext under a changed path, as after `ansible-vault decrypt`.
func (o origins) decryptedInPlace(path string) bool {
	before, inBase := o.c.Base.Lookup(path)
	if after, _ := o.c.Head.Lookup(path); !inBase || after.ID == before.ID {
		return false
	}
	if size, err := o.source.Size(before); err != nil || size > change.MaxSize {
		start, _ := o.source.Start(before, text.SniffSize)
		return ciphertext().Match(start)
	}
	data, _ := o.c.Base.Read(before, nil) // a file that cannot be read is not sent either
	return ciphertext().Match(data)
}

func (o origins) Versions(path string) (versions []change.Version, err error) {
	own, _ := o.entryAt(o.c.head, path)
	for _, at := range []struct {
		name   string
		commit store.ID
	}{
		{o.c.Trunk, store.ParseID(o.c.TrunkCommit)},
		{store.Shorten(o.parents().Trunk()), o.history.Refs.ID(o.parents().Trunk())},
		{"HEAD", o.history.Refs.ID("HEAD")},
	} {
		e, err := o.entryAt(at.commit, path)
		if err != nil {
			return nil, err
		}
		if !e.Mode.IsFile() || at.name == "HEAD" && e.ID == own.ID {
			continue
		}
		data, err := o.source.Read(e, nil)
		if err != nil {
			return nil, err
		}
		versions = append(versions, change.Version{Name: at.name + ":" + path, Data: data})
	}
	edited, err := o.uncommittedVersion(path)
	return append(versions, edited...), err
}

// uncommittedVersion returns the working file, if it is not what HEAD holds.
func (o origins) uncommittedVersion(path string) ([]change.Version, error) {
	if o.layout.Root == "" {
		return nil, nil
	}
	file := filepath.Join(o.layout.Root, filepath.FromSlash(path))
	switch info, err := os.Lstat(file); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil: // the read below reports it
	case !info.Mode().IsRegular(), info.Size() > change.MaxSize:
		return nil, nil
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	committed, _ := o.entryAt(o.history.Refs.ID("HEAD"), path)
	stored, _ := o.source.Read(committed, nil)
	if slices.Equal(strings.Fields(string(stored)), strings.Fields(string(data))) { // a checkout may turn LF into CRLF
		return nil, nil
	}
	return []change.Version{{Name: path, Data: data}}, nil
}

// entryAt returns the zero entry where there is no commit, or it lacks the file.
func (o origins) entryAt(commit store.ID, path string) (change.Entry, error) {
	tree, err := o.history.TreeOf(commit)
	if err != nil || tree == "" {
		return change.Entry{}, err
	}
	if e, ok := o.source.Tree(tree).Lookup(path); ok {
		return e, nil
	}
	return change.Entry{}, nil
}

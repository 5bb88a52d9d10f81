package review

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ripple/internal/data/change"
)

const (
	// archiveVersion is the version of the format of a round's archive.
	archiveVersion = 1
	// maxRoundSize bounds a round's content before compression, and maxArchivesSize all of a repository's archives on disk.
	maxRoundSize    = 32 << 20
	maxArchivesSize = 256 << 20

	archiveNameLength = 16
	manifestName      = "round.json"
	contentFolder     = "content/"
)

// manifest describes a round in its archive. docs/storage.md describes each field.
type manifest struct {
	Version int            `json:"version"`
	Base    string         `json:"base,omitempty"`
	Head    string         `json:"head,omitempty"`
	Files   []manifestFile `json:"files"`
}

type manifestFile struct {
	// Path is bytes, as a JSON string cannot hold a name that is not UTF-8.
	Path      []byte       `json:"path"`
	Old       manifestSide `json:"old,omitzero"`
	New       manifestSide `json:"new,omitzero"`
	Untracked bool         `json:"untracked,omitempty"`
	Encrypted bool         `json:"encrypted,omitempty"`
}

type manifestSide struct {
	Blob string      `json:"blob"`
	Mode change.Mode `json:"mode"`
}

func sideOf(e change.Entry) manifestSide {
	return manifestSide{hex.EncodeToString([]byte(e.ID)), e.Mode}
}

func (s manifestSide) entry(path []byte) change.Entry {
	if s.Mode == 0 {
		return change.Entry{}
	}
	id, _ := hex.DecodeString(s.Blob) // a wrong id names content that is gone
	return change.Entry{Path: string(path), ID: change.BlobID(id), Mode: s.Mode}
}

func (s Store) archives() string { return filepath.Join(s.dir, "rounds") }

func (s Store) archivePath(name string) string {
	return filepath.Join(s.archives(), filepath.Base(name)+".zip")
}

func (s Store) hasArchive(name string) bool {
	_, err := os.Stat(s.archivePath(name))
	return err == nil
}

func (s Store) removeArchive(name string) { _ = os.Remove(s.archivePath(name)) } // else the size limit takes it

// writeRound saves a round's archive. It holds uncommitted code, so only its owner may read it. The caller holds the lock.
func (s Store) writeRound(name string, round *change.Round) error {
	data, err := encodeRound(round)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.archives(), 0o700); err != nil {
		return err
	}
	dir, err := os.OpenRoot(s.archives())
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	_ = dir.Remove(scratchName)
	s.trimArchives(maxArchivesSize - int64(len(data)))
	return replaceFile(dir, filepath.Base(s.archivePath(name)), scratchName, data, 0o600)
}

// trimArchives removes the oldest archives until the rest fit in limit bytes.
func (s Store) trimArchives(limit int64) {
	const block = 4096 // the least that a file takes on disk
	entries, _ := os.ReadDir(s.archives())
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		if limit -= max(file.Size(), block); limit < 0 {
			s.removeArchive(strings.TrimSuffix(file.Name(), ".zip"))
		}
	}
}

func encodeRound(round *change.Round) ([]byte, error) {
	m := manifest{Version: archiveVersion, Base: round.BaseCommit, Head: round.HeadCommit}
	for _, f := range round.Files {
		m.Files = append(m.Files, manifestFile{[]byte(cmp.Or(f.New.Path, f.Old.Path)), sideOf(f.Old), sideOf(f.New), f.Untracked, f.Encrypted})
	}
	described, err := json.Marshal(m)
	if err != nil {
		return nil, err
	}
	members := map[string][]byte{manifestName: described}
	for id, content := range round.Content {
		members[contentFolder+hex.EncodeToString([]byte(id))] = content
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		w, err := archive.Create(name)
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(members[name]); err != nil {
			return nil, err
		}
	}
	err = archive.Close()
	return out.Bytes(), err
}

func (s Store) readRound(saved Round) (*change.Round, error) {
	const remedy = "review the whole change, which starts a new round"
	path := s.archivePath(saved.Archive)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("round %d could not be saved, or was deleted to make room for newer ones; %s", saved.Number, remedy)
	} else if err != nil {
		return nil, fmt.Errorf("cannot read round %d: %w; %s", saved.Number, err, remedy)
	}
	round, err := decodeRound(data)
	if errors.Is(err, errNewer) {
		return nil, fmt.Errorf("cannot read %s: %w; upgrade ripple", path, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s is damaged (%w); delete it and %s", path, err, remedy)
	}
	round.Number = saved.Number
	return round, nil
}

func decodeRound(data []byte) (*change.Round, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	described, err := fs.ReadFile(archive, manifestName)
	if err != nil {
		return nil, err
	}
	var m manifest
	if err := json.Unmarshal(described, &m); m.Version > archiveVersion {
		return nil, fmt.Errorf("%w, in format %d", errNewer, m.Version)
	} else if err != nil {
		return nil, err
	}
	round := &change.Round{BaseCommit: m.Base, HeadCommit: m.Head, Content: map[change.BlobID][]byte{}}
	for _, f := range m.Files {
		round.Files = append(round.Files, change.RoundFile{Old: f.Old.entry(f.Path), New: f.New.entry(f.Path), Untracked: f.Untracked, Encrypted: f.Encrypted})
	}
	for _, member := range archive.File {
		if digits, ok := strings.CutPrefix(member.Name, contentFolder); ok {
			id, _ := hex.DecodeString(digits)
			if round.Content[change.BlobID(id)], err = readMember(member); err != nil {
				return nil, err
			}
		}
	}
	return round, nil
}

func readMember(member *zip.File) ([]byte, error) {
	in, err := member.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = in.Close() }()
	return io.ReadAll(io.LimitReader(in, change.MaxSize+1))
}

package eval

import "path"

// Manifest is a kind of file that tells a language's imports of the repository's own code from those of libraries.
type Manifest struct {
	// Patterns match its base names, as in [path.Match]. The first is its usual name.
	Patterns []string
	// Readable reports whether a file's content can be understood.
	Readable func(content []byte) bool
}

// Matches reports whether a file is a manifest of this kind.
func (m *Manifest) Matches(file string) bool {
	for _, pattern := range m.Patterns {
		if matches, _ := path.Match(pattern, path.Base(file)); matches { // the patterns are constants
			return true
		}
	}
	return false
}

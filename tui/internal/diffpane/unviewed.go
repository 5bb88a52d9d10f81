package diffpane

// ToUnviewed goes to the next hunk that is not viewed, going round at the end. A file that is folded, has no hunks
// or is still being read counts as one. It reports whether there was any.
func (m *Model) ToUnviewed() bool {
	for step := 0; step <= len(m.sections) && len(m.sections) > 0; step++ {
		file := (m.cursor.file + step) % len(m.sections)
		s, first := m.sections[file], 0
		if step == 0 {
			first = m.cursor.hunk + 1
		}
		if s.AllViewed() {
			continue
		}
		if s.closed() && step > 0 {
			m.toFile(file)
			return true
		}
		for hunk := first; !s.closed() && hunk < len(s.hunks()); hunk++ {
			if !s.HunkViewed(hunk) {
				m.toHunk(file, hunk)
				return true
			}
		}
	}
	return false
}

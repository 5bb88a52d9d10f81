package explorer

import "cmp"

func (m *Model) stepHunk(delta int) {
	if m.chapters.Following() {
		m.chapters.StepHunk(delta)
	} else {
		m.trail.StepDiff(m.diff.StepHunk, delta, "hunk")
	}
}

func (m *Model) stepFile(delta int) {
	m.chapters.Leave()
	m.trail.StepDiff(m.diff.StepFile, delta, "file")
}

func someChapters(m *Model) string {
	return cmp.Or(aChange(m), unless(len(m.chapters.All()) > 0, "The chapters are not ready yet. %s goes by file.", m, "file.next"))
}

func aChapter(m *Model) string { return cmp.Or(aFile(m), someChapters(m)) }

func onMechanical(m *Model) bool { return offPage(m) && inDiff(m) && m.chapters.OnMechanical() }

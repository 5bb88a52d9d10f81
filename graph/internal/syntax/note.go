package syntax

// SetNote keeps a number with the node, for a later step of the same walk to read.
func (n Node) SetNote(note int32) {
	if n.tree.notes == nil {
		n.tree.notes = make([]int32, len(n.tree.nodes))
	}
	n.tree.notes[n.at] = note + 1
}

// Note returns the number that [Node.SetNote] kept, and whether there is one.
func (n Node) Note() (int32, bool) {
	if n.tree.notes == nil || n.tree.notes[n.at] == 0 {
		return 0, false
	}
	return n.tree.notes[n.at] - 1, true
}

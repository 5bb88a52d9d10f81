package syntax

// Whole parses all of src.
func (g *Grammar) Whole(src []byte) *Tree { return g.Parse(src, nil) }

// Move gives the nodes of a translation their places in the source that it was made from.
// A token that the translation added takes up no room there.
func (t *Tree) Move(source []byte, place func(offset uint32) (at uint32, isAdded bool)) {
	for i := 1; i < len(t.nodes); i++ {
		n := &t.nodes[i]
		start, isAdded := place(n.start)
		last, _ := place(max(n.end, n.start+1) - 1)
		n.start, n.end = start, min(max(last+1, start), uint32(len(source)))
		if isAdded && (Node{t, uint32(i)}).IsLeaf() {
			n.end = start
		}
	}
	t.Source = source
}

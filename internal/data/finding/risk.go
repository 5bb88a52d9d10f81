package finding

// Risk returns the least and the most risk, from 0 to 10, that the reviewer's rubric gives a change with these findings.
// Only those that are open or accepted count.
func Risk(findings []Finding) (least, most int) {
	ranges := map[Severity][2]int{Critical: {9, 10}, Major: {5, 8}, Minor: {3, 4}, Nit: {1, 4}}
	least, most = 0, 4
	for _, f := range findings {
		if r := ranges[f.Severity]; r[0] > least && (f.State == Open || f.State == Accepted) {
			least, most = r[0], r[1]
		}
	}
	return least, most
}

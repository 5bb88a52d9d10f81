package secret

import (
	"regexp"
	"strings"
)

var (
	insertStart = regexp.MustCompile(`(?i)insert\s+(?:\w+\s+){0,2}into\s+[^\s(]+\s*\(([^()]+)\)\s*values\b`)
	// sqlToken matches a string, a bracket, a comma or what ends a statement: a semicolon, or the quote of the code around it.
	sqlToken = regexp.MustCompile(`'(?:[^'\\\n]|''|\\.)*'|[(),;"\x60]`)
)

// inserts finds the strings that SQL puts into a column such as password:
//
//	INSERT INTO users (name, password) VALUES ('ann', '…'), ('bob', md5('…'));
func (d document) inserts() (found []span) {
	if !strings.Contains(d.lower, "insert") {
		return nil
	}
	starts := insertStart.FindAllStringSubmatchIndex(d.text, -1)
	for i, start := range starts {
		var columns []certainty
		for name := range strings.SplitSeq(d.text[start[2]:start[3]], ",") {
			columns = append(columns, nameCertainty(name))
		}
		rows := span{start[1], len(d.text)}
		if i+1 < len(starts) {
			rows.end = starts[i+1][0]
		}
		found = d.inRows(found, rows, columns)
	}
	return found
}

func (d document) inRows(found []span, rows span, columns []certainty) []span {
	depth, column := 0, 0
	for at := rows.start; ; {
		token := sqlToken.FindStringIndex(d.text[at:rows.end])
		if token == nil {
			return found
		}
		start, end := at+token[0], at+token[1]
		switch d.text[start] {
		case '(':
			if depth++; depth == 1 {
				column = 0
			}
		case ')':
			depth--
		case ',':
			if depth == 1 {
				column++
			}
		case '\'':
			// Only a whole value or argument counts, not the string in CASE WHEN kind = 'api'.
			if isWhole := strings.Trim(d.text[at:start], " \t\r\nNE") == ""; isWhole && depth > 0 && column < len(columns) {
				found = d.keep(found, []span{{start + 1, end - 1}}, "", columns[column])
			}
		default:
			return found
		}
		at = end
	}
}

package answer

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// mostPasses bounds the search for an object, in passes over the reply. Each `{"` that never closes is read to the end.
const mostPasses = 32

// lastObject returns the last whole JSON object in a reply that has the given key. If the reply is too
// tangled to search to its end, it returns none, since an earlier object may be a draft.
func lastObject(reply, key string) (last gjson.Result, found bool) {
	rest := WithoutThoughts(reply)
	rest = rest[:strings.LastIndexByte(rest, '}')+1]
	const allowance = 1 << 20 // bytes, so that a short reply is always searched in full
	for work := mostPasses*len(rest) + allowance; work > 0; {
		start := strings.IndexByte(rest, '{')
		if start < 0 {
			return last, found
		}
		rest = rest[start:]
		object, length := readObject(rest)
		if work -= length; json.Valid([]byte(object)) && gjson.Get(object, key).Exists() {
			last, found, rest = gjson.Parse(object), true, rest[length:]
		} else {
			rest = rest[1:]
		}
	}
	return gjson.Result{}, false
}

// readObject returns the object that text starts with, or "" if it never closes, and how much of the text it read.
// It repairs the two syntax errors that lose nothing: a comma before a closing bracket, and a raw line break or tab in a string.
func readObject(text string) (object string, length int) {
	if firstToken(text[1:]) != '"' {
		return "", 0
	}
	var out []byte
	depth, inString := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case inString && c == '\\' && i+1 < len(text):
			out = append(out, c, text[i+1])
			i++
			continue
		case inString && (c == '\n' || c == '\t' || c == '\r'):
			out = append(out, strings.Trim(strconv.Quote(string(c)), `"`)...)
			continue
		case c == '"':
			inString = !inString
		case inString:
		case c == ',' && strings.IndexByte("]}", firstToken(text[i+1:])) >= 0:
			continue
		case c == '{':
			depth++
		case c == '}':
			depth--
		}
		if out = append(out, text[i]); depth == 0 {
			return string(out), i + 1
		}
	}
	return "", len(text)
}

// firstToken returns the first byte that is not white space, or 0.
func firstToken(text string) byte {
	if text = strings.TrimLeft(text, " \t\r\n"); text != "" {
		return text[0]
	}
	return 0
}

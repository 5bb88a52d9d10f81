package patch

import (
	"encoding/base64"
	"io"
	"mime/quotedprintable"
	"regexp"
	"strings"
	"sync"

	"ripple/internal/data/text"
)

var (
	colourCode     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;:]*[mK]") })
	transferHeader = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)^Content-Transfer-Encoding: *(quoted-printable|base64)`)
	})
)

// tidy undoes what a terminal, an editor or a mail program did to a patch. It judges by the patch's own
// headers, as the lines of a hunk may rightly hold escapes and carriage returns.
func tidy(data []byte) string {
	patch := string(text.Decode(data))
	if !strings.Contains(patch, "\n") {
		patch = strings.ReplaceAll(patch, "\r", "\n")
	}
	patch = decodeMail(patch)
	if strings.HasPrefix(patch, "\x1b[") || strings.Contains(patch, "\n\x1b[") {
		patch = colourCode().ReplaceAllLiteralString(patch, "")
	}
	if patch != "" && !strings.HasSuffix(patch, "\n") {
		patch += "\n"
	}
	header := firstHeader(patch)
	if header == "" {
		patch = unindent(patch)
		header = firstHeader(patch)
	}
	if ending := header[len(strings.TrimRight(header, "\r\n")):]; ending != "" {
		patch = strings.ReplaceAll(patch, ending, "\n")
	}
	return patch
}

// firstHeader returns the first line that shows a file's diff to start, or "".
func firstHeader(text string) string {
	for line := range strings.Lines(text) {
		if isFileStart(line) {
			return line
		}
	}
	return ""
}

// unindent takes off the margin of a patch that is indented as a whole, or quoted in a reply.
func unindent(text string) string {
	for line := range strings.Lines(text) {
		if rest := strings.TrimLeft(line, " \t>"); isFileStart(rest) {
			margin := line[:len(line)-len(rest)]
			blank := strings.TrimRight(margin, " \t")
			return strings.NewReplacer("\n"+margin, "\n", "\n"+blank, "\n").Replace("\n" + text)[1:]
		}
	}
	return text
}

func isFileStart(line string) bool {
	return strings.HasPrefix(line, "diff --git ") || strings.HasPrefix(line, "+++ ")
}

// decodeMail decodes the body of a message whose header says that it is encoded.
func decodeMail(text string) string {
	header, body, _ := strings.Cut(text, "\n\n")
	if h, b, ok := strings.Cut(text, "\r\n\r\n"); ok && len(h) < len(header) {
		header, body = h, b
	}
	if strings.Contains(header, "\n@@ ") {
		return text
	}
	found := transferHeader().FindStringSubmatch(header)
	if found == nil {
		return text
	}
	var decoder io.Reader = quotedprintable.NewReader(strings.NewReader(body))
	if strings.EqualFold(found[1], "base64") {
		decoder = base64.NewDecoder(base64.StdEncoding, strings.NewReader(body))
	}
	decoded, err := io.ReadAll(decoder)
	if err != nil {
		return text
	}
	return header + "\n\n" + string(decoded)
}

// Recognise reports whether data holds the header of a file's diff.
func Recognise(data []byte) bool { return firstHeader(tidy(data)) != "" }

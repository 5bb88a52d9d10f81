// Package highlight colours source code with chroma.
//
// Invariant: a file is lexed from its first line, so a line inside a comment or a string is right, and
// no input can make that take long: overlong lines stay plain, and lexing stops at a deadline.
package highlight

import (
	"context"
	"path"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"ripple/themes"
	"ripple/tui/internal/ui"
)

const (
	// maxLine bounds the bytes of a line that is lexed. Some lexers take quadratic time over one line.
	maxLine = 1000
	// deadline bounds the time spent on one file. The rest of it stays plain.
	deadline = 20 * time.Second
	// batch is how often a long file's first lines are handed over.
	batch = 40 * time.Millisecond
)

// Token colours a line's bytes from the end of the token before it up to End.
type Token struct {
	End  int32
	Role themes.Role
}

// File lexes the lines of a file. It calls sofar with the tokens of more and more of them.
func File(ctx context.Context, name string, lines []string, sofar func([][]Token)) {
	lexer := lexerFor(name)
	if lexer == nil && len(lines) > 0 && strings.HasPrefix(lines[0], "#!") {
		lexer = lexers.Get(interpreter(lines[0]))
	}
	lex(ctx, lexer, lines, sofar)
}

// Snippet colours a few lines. The language is a name, such as "go", or a file's path.
func Snippet(language, code string) []ui.Line {
	lines := strings.Split(strings.TrimSuffix(strings.ReplaceAll(code, "\r\n", "\n"), "\n"), "\n")
	tokens := make([][]Token, len(lines))
	ctx, cancel := context.WithTimeout(context.Background(), 250*time.Millisecond)
	defer cancel()
	lex(ctx, lexerFor(language), lines, func(sofar [][]Token) { copy(tokens, sofar) })
	rows := make([]ui.Line, len(lines))
	for i, line := range lines {
		rows[i] = Line(line, tokens[i], nil)
	}
	return rows
}

var lexerCache sync.Map // matching a name against every lexer's patterns takes milliseconds

func lexerFor(name string) chroma.Lexer {
	name = path.Base(name)
	cached, ok := lexerCache.Load(name)
	if !ok {
		cached = lexers.Get(name)
		lexerCache.Store(name, cached)
	}
	lexer, _ := cached.(chroma.Lexer)
	return lexer
}

// interpreter returns "python" for "#!/usr/bin/env python3".
func interpreter(shebang string) string {
	for _, word := range strings.Fields(shebang[2:]) {
		if name := path.Base(word); name != "env" && !strings.HasPrefix(name, "-") {
			return strings.Replace(strings.TrimRight(name, "0123456789."), "node", "javascript", 1)
		}
	}
	return ""
}

func lex(ctx context.Context, lexer chroma.Lexer, lines []string, sofar func([][]Token)) {
	if lexer == nil {
		return
	}
	next, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, lexable(lines))
	if err != nil {
		return
	}
	start, handed := time.Now(), time.Now()
	done := make([][]Token, 0, len(lines))
	var current []Token
	for token := next(); token != chroma.EOF && ctx.Err() == nil; token = next() {
		for part := range strings.Lines(token.Value) {
			part, ended := strings.CutSuffix(part, "\n")
			current = extend(current, len(part), themes.Syntax(token.Type))
			if ended {
				done, current = append(done, current), nil
			}
		}
		if now := time.Now(); now.Sub(start) > deadline {
			break
		} else if now.Sub(handed) > batch {
			sofar(done)
			handed = now
		}
	}
	sofar(done)
}

// lexable joins the lines, without those that are too long or whose bytes the lexer would rewrite.
func lexable(lines []string) string {
	var source strings.Builder
	for _, line := range lines {
		if len(line) <= maxLine && utf8.ValidString(line) {
			source.WriteString(strings.TrimSuffix(line, "\r"))
		}
		source.WriteByte('\n')
	}
	return source.String()
}

func extend(tokens []Token, length int, role themes.Role) []Token {
	n := len(tokens)
	switch {
	case length == 0:
		return tokens
	case n == 0:
		return append(tokens, Token{int32(length), role})
	case tokens[n-1].Role == role:
		tokens[n-1].End += int32(length)
		return tokens
	}
	return append(tokens, Token{tokens[n-1].End + int32(length), role})
}

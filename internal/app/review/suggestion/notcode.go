package suggestion

import (
	"slices"
	"strconv"
	"strings"
)

var (
	diffHeader = pattern(`^\s*(@@ .*@@|@@$|diff --git |\+\+\+ [\w/])`)
	// addedLine leaves out ++i.
	addedLine  = pattern(`^\s*\+($|[^+])`)
	diffLine   = pattern(`^([-+ ]|$)`)
	lineNumber = pattern(`^\s*[+-]?(\d+)[:| \t]`)
)

// checkDiff catches a diff, and lines that kept the numbers which a prompt puts before them.
func (p Place) checkDiff(code []string) error {
	if p.hasExtension(".diff", ".patch") {
		return nil
	}
	old := p.old()
	brings := func(match func(string) bool) bool {
		return slices.ContainsFunc(code, match) && !slices.ContainsFunc(old, match)
	}
	number := lineNumber().FindStringSubmatch(code[0])
	numbered := number != nil && number[1] == strconv.Itoa(p.First) && brings(lineNumber().MatchString)
	if numbered || brings(diffHeader().MatchString) || p.hasSigns(code) {
		return errDiff
	}
	return nil
}

// hasSigns reports whether code marks its lines with + and -, where the file has no such use for them.
func (p Place) hasSigns(code []string) bool {
	adds := slices.ContainsFunc(code, addedLine().MatchString)
	removed := slices.IndexFunc(code, p.removesOldLine)
	nearby := p.Lines[max(p.First-2, 0):min(p.Last+1, len(p.Lines))]
	switch {
	case adds && removed >= 0:
		return true
	case slices.ContainsFunc(nearby, addedLine().MatchString): // a sum over several lines, or a diff in a document
		return false
	case removed >= 0: // "- item" may turn a line into a list's, and "-x" negates it
		spaced := indentOf(strings.TrimPrefix(code[removed], "-")) != "" && code[removed][0] == '-'
		return spaced && !p.isDocument() && !p.hasExtension(".yml", ".yaml")
	}
	// A continued sum is indented, so a + in the first column is a sign.
	atMargin := slices.ContainsFunc(code, func(line string) bool { return strings.HasPrefix(line, "+") })
	allSigned := !slices.ContainsFunc(code, func(line string) bool { return !diffLine().MatchString(line) })
	isList := p.isDocument() && strings.HasPrefix(code[0], "+ ")
	return adds && atMargin && allSigned && !isList
}

func (p Place) removesOldLine(line string) bool {
	rest, signed := strings.CutPrefix(strings.TrimSpace(line), "-")
	isOld := func(line string) bool {
		return slices.ContainsFunc(p.old(), func(old string) bool { return sameText(old, line) })
	}
	return signed && !isBlank(rest) && isOld(rest) && !isOld(line)
}

// isDocument reports whether sentences are what the file is made of.
func (p Place) isDocument() bool {
	name := p.Path[strings.LastIndexByte(p.Path, '/')+1:]
	if strings.HasPrefix(name, "requirements") || name == "CMakeLists.txt" {
		return false
	}
	shouted := name == strings.ToUpper(name) && p.hasExtension("") // README, LICENSE
	return shouted || p.isMarkdown() || p.hasExtension(".txt", ".rst", ".adoc", ".org", ".tex", ".rdoc", ".pod", ".feature")
}

const adviceVerbs = `Add|Avoid|Call|Change|Check|Consider|Delete|Do not|Don't|Drop|Ensure|Fix|Make|Maybe|Move|Pass|Please|Prefer|Remove|Rename|Replace|Restore|Revert|Should|Try|Use|Validate|Wrap`

var (
	advice      = pattern(`^(` + adviceVerbs + `) \S`)
	lowerAdvice = pattern(`^(?i:` + adviceVerbs + `) \S+ \S`)
	capitalised = pattern(`^[A-Z][a-z']*,? \S+ \S`)
	// englishWord leaves out those that are keywords too, such as "in", "is" and "from".
	englishWord = pattern(` (the|an?|to|it|be|should|instead|here|that|this|these|before|rather)( |[.,]?$)`)
	codeSpan    = pattern("`[^`]*`")
	noAnswer    = pattern(`^(?i:n/a|no changes?( needed)?)\.?$`)
)

// isSentence reports whether a line reads as English, such as "Use a constant here".
func isSentence(line string) bool {
	line = codeSpan().ReplaceAllString(strings.TrimSpace(line), "x")
	english := englishWord().MatchString(line)
	if strings.ContainsAny(line, "={};<>") { // "Change timeout=1 to timeout=30", but not "Check a = new Check();"
		return english && advice().MatchString(line) && !strings.HasSuffix(line, ";") && !strings.HasSuffix(line, "{")
	}
	if capitalised().MatchString(line) && (english || strings.HasSuffix(line, ".")) {
		return true
	}
	lowerCaseAdvice := english && lowerAdvice().MatchString(line)
	return advice().MatchString(line) || lowerCaseAdvice || noAnswer().MatchString(line)
}

// checkProse catches advice in place of code. A parser does not: Ruby reads "Use a constant here" as calls,
// and there is none for YAML or a shell script.
func (p Place) checkProse(code []string) error {
	if p.isDocument() {
		return nil
	}
	// "Try:", and then the code in a fence.
	opensBlock := func(line string) bool { return strings.HasPrefix(line, "```") && isFence(line) }
	hasString := strings.Contains(strings.Join(code, "\n"), `"""`)
	if slices.ContainsFunc(code, opensBlock) && !hasString && !slices.ContainsFunc(p.Lines, isFence) {
		return errProse
	}
	candidates := []string{code[0]}
	if last := len(code) - 1; last > 1 && isBlank(code[last-1]) && indentOf(code[last]) == "" { // an explanation under the code
		candidates = append(candidates, code[last])
	}
	if slices.ContainsFunc(candidates, func(line string) bool { return isSentence(line) && !p.holdsText(line) }) {
		return errProse
	}
	return nil
}

var plainWords = pattern(`^\s*\pL[\pL'’,-]*( [\pL\pN'’,-]+)+[.:!?]?\s*$`)

// holdsText reports whether a sentence may stand here, as in a docstring, a block comment or a page.
func (p Place) holdsText(sentence string) bool {
	old := p.old()[0]
	if p.Parses != nil { // only a comment or a string takes nonsense
		return p.Parses(slices.Concat(p.above(), []string{indentOf(old) + ") ( ] ["}, p.Lines[p.First-1:]))
	}
	firstWord, _, _ := strings.Cut(strings.TrimSpace(sentence), " ")
	if strings.HasPrefix(strings.TrimSpace(old), firstWord+" ") || isSentence(old) { // SQL's "Delete from"
		return true
	}
	isPage := p.hasExtension(".html", ".htm", ".xml", ".vue", ".svelte", ".erb", ".tmpl", ".j2", ".hbs", ".twig", ".cshtml")
	if isPage {
		return !strings.ContainsAny(old, "<>{}=;")
	}
	// The middle of a paragraph, unlike "exit 1" or "set -e".
	return plainWords().MatchString(old) && englishWord().MatchString(old)
}

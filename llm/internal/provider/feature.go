package provider

import (
	"errors"
	"regexp"
	"slices"
	"sync"

	"ripple/llm/internal/chat"
)

// feature is a part of a request that ripple can do without, and that some servers refuse.
type feature struct {
	// refusal matches a server's words, in lower case, when it refuses the feature itself.
	refusal *regexp.Regexp
	// loss tells the user what the review goes without. It is "" if nothing is lost.
	loss string
}

const unsupported = `(?:not |n't |un)support|not (?:enabled|allowed|permitted|implemented|available)|unrecogni[sz]ed|unknown (?:name|field|param)`

var (
	// To mention tools is not to refuse them, as in "Function call is missing a thought_signature. This is required for
	// tools to work". These are refusals:
	//
	//	gemma does not support tools
	//	tools param requires --jinja flag
	//	No endpoints found that support tool use
	//	{"type":"extra_forbidden","loc":["body","tools"],"msg":"Extra inputs are not permitted"}
	toolCalls = &feature{
		regexp.MustCompile(`\b(?:tools?|function.calling)\b[^.]{0,60}(?:` + unsupported + `|requires --)|(?:` + unsupported + `|found that support)[^.]{0,40}\b(?:tools?|function.calling)\b`),
		"takes no tools, so the model cannot fetch more code",
	}
	// "Function tools with reasoning_effort are not supported for gpt-5.4 in /v1/chat/completions"
	reasoningWithTools = &feature{
		regexp.MustCompile(`tools.*reasoning_effort|reasoning_effort.*tools`),
		"takes tools or reasoning but not both, so reasoning is off; `tools = false` keeps it instead",
	}
	// A model that does not reason has nothing to carry from turn to turn.
	encryptedReasoning = &feature{regexp.MustCompile(`encrypted.content.{0,30}(?:` + unsupported + `)`), ""}
	structuredOutput   = &feature{
		regexp.MustCompile(`response_format|text\.format|schema|grammar|structured.output`),
		"takes no schema for the answer, so the format is requested in the prompt instead",
	}
	usageReport = &feature{regexp.MustCompile(`stream_options|include_usage`), "reports no usage, so token counts may be estimates"}
)

// refusals remembers the features that a server has refused, which are not sent again.
type refusals struct{ features sync.Map }

func (r *refusals) allow(f *feature) bool {
	_, refused := r.features.Load(f)
	return !refused
}

// sendWithout repeats a request without each feature that the server refuses. attempt returns those that it used.
func (c *wire) sendWithout(attempt func() (chat.Reply, []*feature, error)) (chat.Reply, error) {
	var notices []string
	for {
		reply, used, err := attempt()
		i := slices.IndexFunc(used, func(f *feature) bool { return f.isRefusedBy(err) })
		if i < 0 {
			reply.Notices = notices
			return reply, err
		}
		if _, known := c.features.LoadOrStore(used[i], true); !known && used[i].loss != "" {
			notices = append(notices, c.Model+" "+used[i].loss)
		}
	}
}

func (f *feature) isRefusedBy(err error) bool {
	r, ok := errors.AsType[rejection](err)
	return ok && r.Wait == 0 && f.refusal.MatchString(r.words)
}

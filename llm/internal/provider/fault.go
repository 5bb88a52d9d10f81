package provider

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"ripple/llm/internal/chat"
)

const maxMessage = 300

// rejection is a server's error: a fault, with the server's own words for those who adapt to them.
type rejection struct {
	*chat.Fault
	words string
}

func (r rejection) Unwrap() error { return r.Fault }

// What servers say of an error whose status does not tell its kind. Each is in lower case.
var (
	// Anthropic's spending cap is a 400, OpenRouter's a 403. Gemini's daily quota is a 429 that asks for a wait of seconds.
	spentQuota = []string{"insufficient_quota", "billing_", "credit balance", "api usage limit", "spending cap", "spending limit", "key limit exceeded", "perday"}
	// Gemini and xAI answer a bad key with a 400.
	badKey = []string{"invalid_api_key", "authentication_error", "api_key_invalid", "api key not valid", "valid api key", "api key expired", "incorrect api key"}
	// The model wrote a tool call that Ollama, Groq or llama.cpp could not parse. Its next may be fine.
	badToolCall = []string{"error parsing tool call", "tool_use_failed", "failed to parse tool call"}
	tooLong     = []string{"context_length", "context_size", "context length", "too long", "too large", "input token count"}
)

func mentions(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// refusal classifies an error's body. The status is 0 for one that came inside a stream.
func (t Target) refusal(status int, header http.Header, body []byte) error {
	message, labels, wait := readError(body)
	message = t.tidy(message)
	words := strings.ToLower(labels + " " + message)
	fault := &chat.Fault{Kind: chat.Refused, Remedy: "check the model's name and address", Wait: cmp.Or(retryAfter(header), wait)}
	fault.Cause = t.Address + " failed in mid-reply"
	if status != 0 {
		fault.Cause = strings.TrimSpace(fmt.Sprintf("%s answered %d %s", t.Address, status, http.StatusText(status)))
	}
	if message != "" {
		fault.Cause += ": " + message
	}
	switch {
	case mentions(words, badToolCall...): // first, as the message quotes the model, which may say anything
		fault.Kind, fault.Remedy = chat.Malformed, "try again, or set `tools = false` in the settings"
		return fault
	case status == http.StatusPaymentRequired || mentions(words, spentQuota...):
		fault.Kind, fault.Remedy = chat.Fatal, "the quota is spent: check the account's billing and limits"
	case status == http.StatusUnauthorized || status == http.StatusForbidden || mentions(words, badKey...):
		fault.Kind, fault.Remedy = chat.Fatal, t.keyRemedy("check the key in")
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status/100 == 3:
		fault.Kind, fault.Remedy = chat.Fatal, t.notFoundRemedy()
	case status == http.StatusTooManyRequests:
		fault.Kind, fault.Remedy = chat.Busy, "try again later, or lower `parallel` in the settings"
		return fault
	case status == http.StatusRequestEntityTooLarge || mentions(words, tooLong...):
		fault.Kind, fault.Remedy = chat.TooLong, "lower --budget, or give the model a larger window"
		return fault
	case isTemporary(status), status == 0 && mentions(words, "overloaded", "rate_limit"):
		fault.Kind, fault.Remedy = chat.Busy, "try again later"
	case status == 0:
		fault.Kind, fault.Remedy = chat.Dropped, "try again"
	}
	return rejection{fault, words}
}

func isTemporary(status int) bool {
	isServerError := status >= 500 && status != http.StatusNotImplemented
	return isServerError || status == http.StatusRequestTimeout || status == http.StatusConflict
}

func (t Target) notFoundRemedy() string {
	if t.isProvidersOwn() && t.Provider != "ollama" {
		return fmt.Sprintf("check that %s has a model named %q, and that your key may use it", t.Provider, t.Model)
	}
	switch t.Provider {
	case "ollama":
		return fmt.Sprintf("run `ollama pull %s`, or correct %sMODEL", t.Model, t.prefix)
	case "azure":
		return fmt.Sprintf("check that %q is the name of a deployment at that address", t.Model)
	case "openai":
		return fmt.Sprintf("check the name in %[1]sMODEL, and that %[1]sBASE_URL ends in /v1", t.prefix)
	}
	return fmt.Sprintf("check %[1]sMODEL and %[1]sBASE_URL", t.prefix)
}

// readError finds the message, the machine-readable labels and any wait in the many shapes of an error's body.
func readError(body []byte) (message, labels string, wait time.Duration) {
	if !gjson.ValidBytes(body) {
		if text := strings.TrimSpace(string(body)); !strings.HasPrefix(text, "<") {
			return text, "", 0
		}
		return "", "", 0
	}
	root := gjson.ParseBytes(body)
	if root.IsArray() { // Gemini
		root = root.Get("0")
	}
	if inner := root.Get("error"); inner.IsObject() {
		root = inner
	}
	message = cmp.Or(root.Get("message").String(), root.Get("error").String(), root.Get("detail").String())
	if upstream := root.Get("metadata.raw").String(); upstream != "" { // OpenRouter itself says only "Provider returned error"
		cause, _, _ := readError([]byte(upstream))
		message += ": " + cause
	}
	// Google gives its reasons and its wait as a list of details.
	wait, _ = time.ParseDuration(root.Get("details.#.retryDelay|0").Str)
	return message, root.Get("[type,code,param,details.#.reason,details.#.violations.#.quotaId]").Raw, wait
}

// tidy makes a server's words one short line without the key, which some servers echo.
func (t Target) tidy(message string) string {
	if len(t.Key) >= 4 {
		message = strings.ReplaceAll(message, t.Key, "[key]")
	}
	message = strings.Join(strings.Fields(message), " ")
	if len(message) > maxMessage {
		message = strings.ToValidUTF8(message[:maxMessage], "") + "…"
	}
	return strings.TrimSuffix(message, ".")
}

func retryAfter(header http.Header) time.Duration {
	const most = 1e6 // keeps the conversion from overflowing
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		return max(time.Duration(min(ms, most*1000)*float64(time.Millisecond)), time.Millisecond)
	}
	if seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil {
		return max(time.Duration(min(seconds, most)*float64(time.Second)), time.Millisecond)
	}
	if when, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(time.Until(when), time.Millisecond)
	}
	return 0
}

// broken classifies any error that is not a server's refusal.
func (t Target) broken(ctx context.Context, err error) error {
	if chat.KindOf(err) != 0 {
		return err
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	network, _ := errors.AsType[*net.OpError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	if untrusted || errors.Is(err, http.ErrSchemeMismatch) || network != nil && (network.Op == "dial" || network.Op == "proxyconnect") {
		return &chat.Fault{
			Kind:   chat.Fatal,
			Cause:  fmt.Sprintf("cannot reach %s: %s", t.Address, t.tidy(err.Error())),
			Remedy: fmt.Sprintf("start the server, or correct %sBASE_URL", t.prefix),
		}
	}
	return t.dropped(t.tidy(err.Error()))
}

func (t Target) dropped(how string) error {
	return &chat.Fault{Kind: chat.Dropped, Cause: fmt.Sprintf("the reply from %s broke off: %s", t.Address, how), Remedy: "try again, or check the server"}
}

// stopped turns a provider's reason for ending a reply into a fault, or nil for a good one.
func (t Target) stopped(reason string) error {
	switch reason {
	case "":
		return t.dropped("the stream ended before the model did")
	case "length", "max_tokens", "max_output_tokens":
		return &chat.Fault{Kind: chat.CutOff, Cause: "the model's reply was cut off at its length limit", Remedy: "raise `reply_tokens` in the settings, or lower --budget"}
	case "model_context_window_exceeded", "model_length":
		return &chat.Fault{Kind: chat.CutOff, Cause: "the model's reply was cut off because its context window is full", Remedy: "lower --budget"}
	case "content_filter", "refusal":
		return &chat.Fault{Kind: chat.Refused, Cause: "the provider's content filter stopped the reply", Remedy: "try --context diff, or another model"}
	case "error", "abort", "pause_turn":
		return t.dropped("the server ended it with " + strconv.Quote(reason))
	}
	return nil
}

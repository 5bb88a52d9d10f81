package provider

import (
	"fmt"
	"time"

	"ripple/llm/internal/chat"
)

// silencesPerReply is how long a whole reply may take, in units of the longest silence. It stops a model that
// trickles for ever, and a proxy that sends only keep-alives.
const silencesPerReply = 10

func silent(who string, silence time.Duration) error {
	return &chat.Fault{
		Kind:   chat.Dropped,
		Cause:  fmt.Sprintf("timed out: %s was silent for %s", who, silence),
		Remedy: "try again, or allow a slow model more with --timeout",
	}
}

// overdue is not worth a second try, which would take as long.
func overdue(who string, silence time.Duration) error {
	return &chat.Fault{
		Kind:   chat.Refused,
		Cause:  fmt.Sprintf("timed out: %s had not finished its reply after %s", who, silencesPerReply*silence),
		Remedy: fmt.Sprintf("allow a slow model more with --timeout; a reply may take %d times that", silencesPerReply),
	}
}

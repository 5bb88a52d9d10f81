package finding

// Reply is an answer to a thread that waits for the next post: some text, or else the wish to resolve the thread.
type Reply struct {
	// ID is hidden in the posted comment, so that a later post knows that it is there.
	ID     string `json:"id"`
	Thread string `json:"thread"`
	// Text is Markdown.
	Text    string `json:"text,omitempty"`
	Resolve bool   `json:"resolve,omitempty"`
}

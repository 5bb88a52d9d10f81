package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

// endpoint calls an API for which the build has no library.
type endpoint struct {
	web *http.Client
	// base is the address that paths are added to.
	base string
}

// statusError is an endpoint's refusal.
type statusError struct {
	status  int
	message string
}

func (e statusError) Error() string { return fmt.Sprint(e.status, " ", e.message) }

// call sends body as JSON, unless it is nil. It reads the answer into a *[]byte as it is, else as JSON, unless into is nil.
func (e endpoint) call(ctx context.Context, method, path string, body, into any) (http.Header, error) {
	var payload bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&payload).Encode(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, e.base+path, &payload)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "ripple")
	response, err := e.web.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	switch raw, wantsRaw := into.(*[]byte); {
	case err != nil:
	case response.StatusCode >= http.StatusMultipleChoices:
		var refusal struct{ Message string }
		_ = json.Unmarshal(answer, &refusal) // a proxy answers in HTML
		err = statusError{response.StatusCode, cmp.Or(refusal.Message, http.StatusText(response.StatusCode))}
	case response.Request.Method != method: // a renamed project answers 301, which turns a write into a read
		err = fmt.Errorf("it has moved to %s; update the remote's address", response.Request.URL.Path)
	case wantsRaw:
		*raw = answer
	case into != nil && json.Unmarshal(answer, into) != nil:
		err = fmt.Errorf("%s does not answer like the expected kind of server; check the setting that names the host", request.URL.Host)
	}
	return response.Header, err
}

func (e endpoint) get(ctx context.Context, path string, into any) error {
	_, err := e.call(ctx, http.MethodGet, path, nil, into)
	return err
}

func (e endpoint) post(ctx context.Context, path string, body, into any) error {
	_, err := e.call(ctx, http.MethodPost, path, body, into)
	return err
}

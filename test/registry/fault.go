package registry

import (
	"bytes"
	"fmt"
	"net/http"
	"time"
)

// Fault is a way for a host to misbehave.
type Fault string

// The faults.
const (
	Healthy Fault = ""
	// Hang accepts requests and says nothing.
	Hang Fault = "hang"
	// Dribble sends its response, status line first, a byte at a time and never ends it.
	Dribble Fault = "dribble"
	// Throttle answers 429.
	Throttle Fault = "throttle"
	// Unavailable answers 503.
	Unavailable Fault = "unavailable"
	// Huge refuses HEAD, and answers GET with 200 and a body of 1 GiB.
	Huge Fault = "huge"
	// Echo answers 500 and quotes the login that it was sent, as a careless server's error page might.
	Echo Fault = "echo"
)

const faultTick = 50 * time.Millisecond

// misbehave reports whether it has dealt with the request. Hang and Dribble drop the connection once the host is healthy.
func (r *Registry) misbehave(w http.ResponseWriter, req *http.Request, name string, fault Fault) bool {
	lasts := func() (same bool) {
		r.change(name, func(h *host) { same = h.fault == fault })
		return same
	}
	switch fault {
	case Healthy:
		return false
	case Hang:
		for lasts() {
			if !sleep(req, faultTick) {
				break
			}
		}
		panic(http.ErrAbortHandler)
	case Dribble:
		dribble(w, lasts)
	case Throttle:
		w.Header().Set("Retry-After", "1")
		refuse(w, http.StatusTooManyRequests, "TOOMANYREQUESTS")
	case Unavailable:
		refuse(w, http.StatusServiceUnavailable, "UNAVAILABLE")
	case Huge:
		flood(w, req)
	case Echo:
		user, password, _ := req.BasicAuth()
		http.Error(w, fmt.Sprintf("cannot log in %s:%s (%s)", user, password, req.Header.Get("Authorization")), http.StatusInternalServerError)
	}
	return true
}

func dribble(w http.ResponseWriter, lasts func() bool) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	defer func() { _ = conn.Close() }()
	const start = "HTTP/1.1 200 OK\r\nX-Padding: x"
	for i := 0; lasts(); i++ {
		if _, err := conn.Write([]byte{start[min(i, len(start)-1)]}); err != nil {
			return
		}
		time.Sleep(faultTick)
	}
}

func flood(w http.ResponseWriter, req *http.Request) {
	if req.Method == http.MethodHead {
		refuse(w, http.StatusMethodNotAllowed, "UNSUPPORTED")
		return
	}
	w.Header().Set("Content-Type", "application/vnd.oci.image.manifest.v1+json")
	mebibyte := bytes.Repeat([]byte(" "), 1<<20)
	for range 1 << 10 {
		if _, err := w.Write(mebibyte); err != nil {
			return
		}
	}
}

// sleep reports whether the client is still there afterwards.
func sleep(req *http.Request, d time.Duration) bool {
	if d == 0 {
		return true
	}
	select {
	case <-time.After(d):
		return true
	case <-req.Context().Done():
		return false
	}
}

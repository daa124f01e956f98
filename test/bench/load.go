package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"
)

const (
	connections = 16
	// serial, in a key, is replaced by as many bytes that differ in each request.
	serial = "################################"
)

// endpoint is an external-data provider's URL, a key to ask, and a text that every answer must hold.
type endpoint struct {
	url       string
	tls       *tls.Config
	key, want string
}

// load returns the answers a second. It writes ready-made requests to bare connections, since the cost
// of a full HTTP client would be on both sides of a ratio and pull it towards 1.
func (e endpoint) load(ctx context.Context, duration time.Duration) (float64, error) {
	body, err := json.Marshal(externaldata.NewProviderRequest([]string{e.key}))
	if err != nil {
		return 0, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	request.Header.Set("Content-Type", "application/json")
	var wire bytes.Buffer
	if err := request.Write(&wire); err != nil {
		return 0, err
	}

	var answers atomic.Int64
	start := time.Now()
	err = inParallel(ctx, connections, connections, func(ctx context.Context, _ int) error {
		conn, err := e.dial(ctx, request.URL)
		if err != nil {
			return err
		}
		defer func() { _ = conn.Close() }()
		if err := conn.SetDeadline(start.Add(duration + time.Minute)); err != nil {
			return err
		}
		n, err := e.repeat(conn, bytes.Clone(wire.Bytes()), func() bool { return ctx.Err() == nil && time.Since(start) < duration })
		answers.Add(n)
		return err
	})
	return float64(answers.Load()) / time.Since(start).Seconds(), err
}

func (e endpoint) dial(ctx context.Context, to *url.URL) (net.Conn, error) {
	address := net.JoinHostPort(to.Hostname(), cmp.Or(to.Port(), to.Scheme))
	if to.Scheme == "http" {
		return new(net.Dialer).DialContext(ctx, "tcp", address)
	}
	return (&tls.Dialer{Config: e.tls}).DialContext(ctx, "tcp", address)
}

func (e endpoint) repeat(conn net.Conn, request []byte, more func() bool) (n int64, err error) {
	var answer bytes.Buffer
	reader, want, at, prefix := bufio.NewReader(conn), []byte(e.want), bytes.Index(request, []byte(serial)), rand.Text()[:16]
	for ; n == 0 || more(); n++ {
		if at >= 0 {
			copy(request[at:], fmt.Sprintf("%s%016d", prefix, n))
		}
		if _, err := conn.Write(request); err != nil {
			return n, err
		}
		response, err := http.ReadResponse(reader, nil)
		if err != nil {
			return n, err
		}
		answer.Reset()
		_, err = answer.ReadFrom(response.Body)
		if err := errors.Join(err, response.Body.Close()); err != nil {
			return n, err
		}
		if response.StatusCode != http.StatusOK || !bytes.Contains(answer.Bytes(), want) {
			return n, fmt.Errorf("want %s in the answer, got %s: %.300s", want, response.Status, &answer)
		}
	}
	return n, nil
}

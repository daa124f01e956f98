package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"
)

// Limits on one request. A RayCluster with 1,000 worker groups stays well below both.
const (
	MaxBodyBytes = 32 << 20
	MaxKeys      = 20_000
)

const (
	protocolGroup   = "externaldata.gatekeeper.sh/"
	protocolVersion = protocolGroup + "v1beta1"

	// A larger buffer is dropped after use, so that one huge request does not stay in memory.
	maxPooledBytes = 64 << 10
)

// Answerer gives one item for each key, in order.
type Answerer interface {
	Answer(ctx context.Context, keys []string) []externaldata.Item
	Pin(ctx context.Context, images []string) []externaldata.Item
}

// protocol speaks Gatekeeper's external-data protocol.
type protocol struct {
	*Options
	buffers sync.Pool
}

func providerHandler(o *Options) http.Handler {
	p := &protocol{Options: o, buffers: sync.Pool{New: func() any { return new(bytes.Buffer) }}}
	router := newRouter(o.Logger, p.refuse)
	router.POST("/v1/lookup", p.endpoint("lookup", o.Answerer.Answer))
	router.POST("/v1/pin", p.endpoint("pin", o.Answerer.Pin))
	router.Match([]string{http.MethodGet, http.MethodPost}, "/v1/ping", func(c *gin.Context) {
		p.respond(c, http.StatusOK, externaldata.Response{
			Idempotent: true, Items: []externaldata.Item{{Key: "ping", Value: "pong"}},
		})
	})
	return router
}

func (p *protocol) endpoint(name string, answer func(context.Context, []string) []externaldata.Item) gin.HandlerFunc {
	observe := p.Observer.ProviderEndpoint(name)
	// A call is counted before its reply, so that whoever has an answer finds it in the metrics.
	call := func(c *gin.Context) ([]externaldata.Item, int, error) {
		start, counted := time.Now(), http.StatusInternalServerError // A panic is counted as 500.
		defer func() { observe(counted, time.Since(start)) }()
		keys, status, err := p.readKeys(c)
		var items []externaldata.Item
		if err == nil {
			items = answer(c.Request.Context(), keys)
		}
		counted = status
		return items, status, err
	}
	return func(c *gin.Context) {
		items, status, err := call(c)
		if err != nil {
			p.Logger.Warn("refused a request", "endpoint", name, "status", status, "error", err)
			p.refuse(c, status, err.Error())
			return
		}
		// Gatekeeper's mutators accept no answer that is not marked idempotent.
		p.respond(c, http.StatusOK, externaldata.Response{Idempotent: true, Items: items})
	}
}

func (p *protocol) readKeys(c *gin.Context) ([]string, int, error) {
	body := p.buffer()
	defer p.release(body)
	if status, err := readBody(c, body); err != nil {
		return nil, status, err
	}
	var request externaldata.ProviderRequest
	if err := json.Unmarshal(body.Bytes(), &request); err != nil {
		return nil, http.StatusBadRequest, fmt.Errorf("body is not a ProviderRequest in JSON: %w", err)
	}
	switch keys := request.Request.Keys; {
	case request.Kind != externaldata.ProviderRequestKind:
		return nil, http.StatusBadRequest, fmt.Errorf("kind is %.64q, want %q", request.Kind, externaldata.ProviderRequestKind)
	case !strings.HasPrefix(request.APIVersion, protocolGroup):
		return nil, http.StatusBadRequest, fmt.Errorf("apiVersion is %.64q, want %q", request.APIVersion, protocolVersion)
	case len(keys) > MaxKeys:
		return nil, http.StatusRequestEntityTooLarge, fmt.Errorf("request has %d keys; the limit is %d", len(keys), MaxKeys)
	default:
		return keys, http.StatusOK, nil
	}
}

func readBody(c *gin.Context, into *bytes.Buffer) (int, error) {
	if c.Request.ContentLength <= MaxBodyBytes {
		_, err := into.ReadFrom(http.MaxBytesReader(c.Writer, c.Request.Body, MaxBodyBytes))
		if err == nil {
			return http.StatusOK, nil
		}
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); !tooLarge {
			return http.StatusBadRequest, fmt.Errorf("cannot read the body: %w", err)
		}
	}
	return http.StatusRequestEntityTooLarge, fmt.Errorf("body is over the limit of %d MiB", MaxBodyBytes>>20)
}

// refuse puts the reason in systemError, the only part of a refusal that reaches Rego.
func (p *protocol) refuse(c *gin.Context, status int, reason string) {
	p.respond(c, status, externaldata.Response{SystemError: reason})
}

func (p *protocol) respond(c *gin.Context, status int, response externaldata.Response) {
	body := p.buffer()
	defer p.release(body)
	encoder := json.NewEncoder(body)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(externaldata.ProviderResponse{
		APIVersion: protocolVersion, Kind: externaldata.ProviderResponseKind, Response: response,
	})
	if err != nil {
		p.Logger.Error("cannot encode an answer", "error", err)
		p.refuse(c, http.StatusInternalServerError, "cannot encode the answer")
		return
	}
	c.Data(status, "application/json", body.Bytes())
}

func (p *protocol) buffer() *bytes.Buffer {
	return p.buffers.Get().(*bytes.Buffer)
}

func (p *protocol) release(b *bytes.Buffer) {
	if b.Cap() <= maxPooledBytes {
		b.Reset()
		p.buffers.Put(b)
	}
}

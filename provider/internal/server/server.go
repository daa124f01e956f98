// Package server runs raygate's listeners: the provider, the repair webhook, and probes and metrics.
package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/raygate/raygate/provider/internal/server/certs"
)

const (
	headerTimeout = 5 * time.Second
	readTimeout   = 30 * time.Second
	writeTimeout  = 60 * time.Second
	// Longer than the 90 s that Gatekeeper keeps a connection, so that it never sends on one
	// that is closing. Before v3.22 it leaves one open after each call, and this closes them.
	idleTimeout = 100 * time.Second
	// drainTimeout is how long requests in flight get to finish.
	drainTimeout   = 10 * time.Second
	maxHeaderBytes = 32 << 10
)

// Observer hands out the functions that count requests, by HTTP status.
type Observer interface {
	ProviderEndpoint(name string) func(status int, took time.Duration)
	Webhook() func(status int, took time.Duration)
}

// Options configures a Server. An empty address turns its listener off.
type Options struct {
	ProviderAddr string
	Answerer     Answerer
	// ClientName is the name in Gatekeeper's certificate. Empty lets anyone call the provider.
	ClientName string

	WebhookAddr string
	Repair      http.Handler

	OpsAddr   string
	Metrics   http.Handler
	Profiling bool
	// Ready says why the server should get no requests yet.
	Ready func() error

	// ShutdownDelay keeps serving while Services stop sending requests here.
	ShutdownDelay time.Duration

	Certs    *certs.Store
	Observer Observer
	Logger   *slog.Logger
}

// Server is a set of open listeners.
type Server struct {
	Options
	listeners []listener
	draining  atomic.Bool
}

type listener struct {
	name   string
	socket net.Listener
	server *http.Server
}

// Listen opens the listeners. Run serves and closes them.
func Listen(o Options) (*Server, error) {
	s := &Server{Options: o}
	err := errors.Join(
		s.listen("provider", o.ProviderAddr, providerHandler(&s.Options), o.Certs.TLSConfig(o.ClientName)),
		s.listen("webhook", o.WebhookAddr, webhookHandler(&s.Options), o.Certs.TLSConfig("")),
		s.listen("ops", o.OpsAddr, s.opsHandler(), nil),
	)
	if err != nil {
		for _, l := range s.listeners {
			_ = l.socket.Close()
		}
		return nil, err
	}
	return s, nil
}

func (s *Server) listen(name, addr string, handler http.Handler, config *tls.Config) error {
	if addr == "" {
		return nil
	}
	socket, err := net.Listen("tcp", addr)
	if err != nil {
		return fmt.Errorf("%s listener: %w", name, err)
	}
	if config != nil {
		// With no ALPN every client speaks HTTP/1.1, whose connections spread over the replicas.
		socket = tls.NewListener(socket, config)
	}
	s.listeners = append(s.listeners, listener{name: name, socket: socket, server: &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       readTimeout,
		WriteTimeout:      writeTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(s.Logger.With("listener", name).Handler(), slog.LevelWarn),
	}})
	return nil
}

// Addr is where the listener "provider", "webhook" or "ops" is, or empty if it is off.
func (s *Server) Addr(name string) string {
	for _, l := range s.listeners {
		if l.name == name {
			return l.socket.Addr().String()
		}
	}
	return ""
}

// Run serves until ctx ends, then lets the requests in flight finish.
func (s *Server) Run(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, l := range s.listeners {
		s.Logger.Info("listening", "listener", l.name, "address", l.socket.Addr().String())
		group.Go(func() error {
			if err := l.server.Serve(l.socket); !errors.Is(err, http.ErrServerClosed) {
				return fmt.Errorf("%s listener: %w", l.name, err)
			}
			return nil
		})
	}
	group.Go(func() error {
		<-ctx.Done()
		s.drain(context.WithoutCancel(ctx))
		return nil
	})
	return group.Wait()
}

func (s *Server) drain(ctx context.Context) {
	s.Logger.Info("shutting down", "delay", s.ShutdownDelay.String())
	s.draining.Store(true)
	for _, l := range s.listeners {
		// Clients then reconnect through the Service, to another replica.
		l.server.SetKeepAlivesEnabled(false)
	}
	time.Sleep(s.ShutdownDelay)

	ctx, cancel := context.WithTimeout(ctx, drainTimeout)
	defer cancel()
	for _, l := range s.listeners {
		if err := l.server.Shutdown(ctx); err != nil {
			s.Logger.Warn("cutting off unfinished requests", "listener", l.name, "error", errors.Join(err, l.server.Close()))
		}
	}
}

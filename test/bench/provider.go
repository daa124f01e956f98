package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/raygate/raygate/test/workload"
)

// peer is another external-data provider, which the user runs.
type peer struct{ url, key, caFile, clientDir string }

func (p peer) validate() error {
	if (p.url == "") != (p.key == "") {
		return errors.New("-peer-url and -peer-key go together")
	}
	return nil
}

func (p peer) endpoint() (endpoint, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS13}
	if p.caFile != "" {
		pem, err := os.ReadFile(p.caFile)
		if err != nil {
			return endpoint{}, err
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return endpoint{}, fmt.Errorf("%s holds no certificate", p.caFile)
		}
	}
	if p.clientDir != "" {
		cert, err := tls.LoadX509KeyPair(filepath.Join(p.clientDir, "tls.crt"), filepath.Join(p.clientDir, "tls.key"))
		if err != nil {
			return endpoint{}, err
		}
		config.Certificates = []tls.Certificate{cert}
	}
	return endpoint{url: p.url, tls: config, key: p.key, want: `"value"`}, nil
}

func (b *bench) provider(ctx context.Context) error {
	transport, err := b.stack.Provider.Transport(ctx)
	if err := errors.Join(err, b.furnish(ctx)); err != nil {
		return err
	}
	own := func(path, uid, want string) endpoint {
		key := fmt.Sprintf(`{"image":%q,"lookup":"pull","namespace":%q,"request":%q,"secrets":[%q]}`, workload.Private, namespace, uid, secret)
		return endpoint{b.stack.Provider.Replicas[0].URL() + path, transport.TLSClientConfig, key, want}
	}
	const works = `"outcome":"works"`
	endpoints := []endpoint{own("/v1/ping", "same", "pong"), own("/v1/lookup", "same", works), own("/v1/lookup", serial, works)}
	if b.peer.url != "" {
		peer, err := b.peer.endpoint()
		if err != nil {
			return err
		}
		endpoints = append(endpoints, peer)
	}

	rates := make([]float64, len(endpoints))
	for round := range rounds + 1 {
		for i, endpoint := range endpoints {
			rate, err := endpoint.load(ctx, b.duration/rounds)
			if err != nil {
				return fmt.Errorf("%s: %w", endpoint.url, err)
			}
			if round > 0 { // the first warms up
				rates[i] += rate / rounds
			}
		}
	}
	compare := func(work string, got, base float64) {
		b.table.add(row{work, fmt.Sprintf("%.0f / %.0f a second", got, base), got / base, "x", target{}})
	}
	compare("Provider alone, a repeated pull key / a constant", rates[1], rates[0])
	compare("  a new admission each time, which reads the API server", rates[2], rates[0])
	if b.peer.url != "" {
		compare("  a repeated pull key / the peer", rates[1], rates[3])
	}
	return nil
}

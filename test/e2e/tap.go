package e2e

import (
	"context"
	"crypto/tls"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/raygate/raygate/test/stack"
)

// Tap puts itself between Gatekeeper and the provider until the test ends. Gatekeeper gets what relay writes, given the provider's answer.
func Tap(t testing.TB, s *stack.Stack, relay func(w http.ResponseWriter, answer []byte)) {
	t.Helper()
	transport, err := s.Provider.Transport()
	Must(t, err)
	pair, err := s.Provider.CA.Issue("127.0.0.1")
	Must(t, err)
	cert, err := pair.TLS()
	Must(t, err)

	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_, answer, err := post(request.Context(), transport, s.Provider.URL+request.URL.Path, request.Body)
		if err != nil {
			t.Errorf("the tap cannot reach the provider: %v", err)
		}
		relay(w, answer)
	}))
	server.TLS = &tls.Config{Certificates: []tls.Certificate{cert}, MinVersion: tls.VersionTLS13}
	server.StartTLS()
	t.Cleanup(func() {
		Must(t, s.Provider.Register(context.Background(), s.Provider.URL))
		server.Close()
		transport.CloseIdleConnections()
	})
	Must(t, s.Provider.Register(t.Context(), server.URL))
}

// Call posts a body to the provider's lookup endpoint as Gatekeeper would.
func Call(t testing.TB, s *stack.Stack, body io.Reader) (status int, answer []byte) {
	t.Helper()
	transport, err := s.Provider.Transport()
	Must(t, err)
	defer transport.CloseIdleConnections()
	status, answer, err = post(t.Context(), transport, s.Provider.URL+"/v1/lookup", body)
	Must(t, err)
	return status, answer
}

func post(ctx context.Context, transport http.RoundTripper, url string, body io.Reader) (int, []byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, body)
	if err != nil {
		return 0, nil, err
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	return response.StatusCode, answer, err
}

package e2e

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/raygate/raygate/test/stack"
)

// Tap puts itself between Gatekeeper and the provider until the test ends. Gatekeeper gets what relay writes, given the provider's answer.
func Tap(t testing.TB, s *stack.Stack, relay func(w http.ResponseWriter, answer []byte)) {
	t.Helper()
	transport, err := s.Provider.Transport(t.Context())
	Must(t, err)
	t.Cleanup(transport.CloseIdleConnections)
	url := s.Provider.Replicas[0].URL()
	Impersonate(t, s, func(w http.ResponseWriter, request *http.Request) {
		_, answer, err := post(request.Context(), transport, url+request.URL.Path, request.Body)
		if err != nil {
			t.Errorf("the tap cannot reach the provider: %v", err)
		}
		relay(w, answer)
	})
}

// Impersonate gives Gatekeeper's calls to a handler, in the provider's place, until the test ends.
func Impersonate(t testing.TB, s *stack.Stack, handler http.HandlerFunc) {
	t.Helper()
	config, err := s.Provider.ServerTLS(t.Context())
	Must(t, err)
	server := httptest.NewUnstartedServer(handler)
	server.TLS = config
	server.StartTLS()
	t.Cleanup(server.Close)
	t.Cleanup(s.Provider.Divert(server.Listener.Addr().String()))
}

// Call posts a body to the provider's lookup endpoint as Gatekeeper would.
func Call(t testing.TB, s *stack.Stack, body io.Reader) (status int, answer []byte) {
	t.Helper()
	transport, err := s.Provider.Transport(t.Context())
	Must(t, err)
	defer transport.CloseIdleConnections()
	status, answer, err = post(t.Context(), transport, s.Provider.Replicas[0].URL()+"/v1/lookup", body)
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

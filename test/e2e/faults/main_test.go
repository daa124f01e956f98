// Package faults breaks what raygate depends on, under a stream of good and bad applies.
// To run the provider under the race detector, build it with -race and name it in RAYGATE_TEST_BINARY.
package faults

import (
	"testing"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
)

var (
	s *stack.Stack
	// apiLink carries the provider's traffic to the API server.
	apiLink *stack.Link
)

// The deadline lies past the bucket of 5 s, so that the metrics count the calls that waited for it.
const (
	config     = "config: {deadline: 6s}"
	calls      = `raygate_provider_request_duration_seconds_count{endpoint="lookup"}`
	quickCalls = `raygate_provider_request_duration_seconds_bucket{endpoint="lookup",le="5"}`
)

func TestMain(m *testing.M) {
	var err error
	apiLink, err = stack.NewLink()
	if err != nil {
		panic(err)
	}
	e2e.Main(m, &s, stack.Options{Provider: stack.ProviderOptions{Values: []string{config}, Shedding: true, Detour: apiLink.To}})
}

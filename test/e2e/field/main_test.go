// Package field tests raygate against registries, runtimes and neighbours that behave unlike the other suites' own.
// Its tests change the whole cluster, so none is parallel.
package field

import (
	"testing"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
)

var s *stack.Stack

// The cases record what is denied, which the webhook would first repair.
func TestMain(m *testing.M) {
	e2e.Main(m, &s, stack.Options{Provider: stack.ProviderOptions{Values: []string{stack.NoWebhook}}})
}

// Package admission tests what Gatekeeper says on plain Kubernetes, with no repair webhook.
package admission

import (
	"testing"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
)

var s *stack.Stack

func TestMain(m *testing.M) {
	e2e.Main(m, &s, stack.Options{Provider: stack.ProviderOptions{Values: []string{stack.NoWebhook}}})
}

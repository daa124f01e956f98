package e2e

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/registry"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

// Tenant is one test's namespace. Its methods end the test on any failure that is not a denial.
type Tenant struct {
	Name string

	t testing.TB
	s *stack.Stack
}

// NewTenant makes a namespace whose Ray objects go when the test ends.
func NewTenant(t testing.TB, s *stack.Stack) *Tenant { t.Helper(); return newTenant(t, s, "") }

// NewUngovernedTenant is NewTenant with the label that keeps Gatekeeper's webhooks away. Audit still looks.
func NewUngovernedTenant(t testing.TB, s *stack.Stack) *Tenant {
	t.Helper()
	return newTenant(t, s, "admission.gatekeeper.sh/ignore: test")
}

func newTenant(t testing.TB, s *stack.Stack, labels string) *Tenant {
	t.Helper()
	n := &Tenant{Name: "t-" + strings.ToLower(rand.Text()[:8]), t: t, s: s}
	n.ApplyYAML("apiVersion: v1\nkind: Namespace\nmetadata: {name: $NS, labels: {" + labels + "}}")
	t.Cleanup(func() {
		for _, kind := range workload.Kinds() {
			Must(t, s.Client.DeleteAllOf(context.Background(), workload.Ray{Kind: kind}.In(n.Name), client.InNamespace(n.Name)))
		}
	})
	return n
}

// Apply stores objects that must be admitted.
func (n *Tenant) Apply(objects ...*unstructured.Unstructured) {
	n.t.Helper()
	Must(n.t, n.s.Apply(n.t.Context(), objects...))
}

// ApplyYAML stores a manifest, with $NS standing for the namespace.
func (n *Tenant) ApplyYAML(manifest string) {
	n.t.Helper()
	Must(n.t, n.s.ApplyYAML(n.t.Context(), strings.ReplaceAll(manifest, "$NS", n.Name)))
}

// Secret stores a pull secret that works for a host, and returns it.
func (n *Tenant) Secret(name, host string) *unstructured.Unstructured {
	n.t.Helper()
	secret := workload.Secret(n.Name, name, host)
	n.Apply(secret)
	return secret
}

// Link makes an account list these pull secrets.
func (n *Tenant) Link(account string, secrets ...string) {
	n.t.Helper()
	n.Apply(workload.Account(n.Name, account, secrets...))
}

// Host adds a registry host that no other test knows, so that the provider has never heard of it.
func (n *Tenant) Host(auth registry.Auth) string {
	host := strings.ToLower(rand.Text()[:8]) + ".test"
	n.s.Registry.AddHost(host, auth)
	return host
}

// Create offers a workload, and returns what admission made of it.
func (n *Tenant) Create(ray workload.Ray, options ...client.CreateOption) (stack.Verdict, *unstructured.Unstructured) {
	n.t.Helper()
	object := ray.In(n.Name)
	verdict, err := n.s.Create(n.t.Context(), object, options...)
	Must(n.t, err)
	return verdict, object
}

// Try offers a workload in a dry run, under a name that is never taken.
func (n *Tenant) Try(ray workload.Ray) (stack.Verdict, *unstructured.Unstructured) {
	n.t.Helper()
	ray.Name = "trial"
	return n.Create(ray, client.DryRunAll)
}

// Judge returns the verdict on a real create, which is stricter than a dry run's, and leaves nothing stored.
func (n *Tenant) Judge(ray workload.Ray) stack.Verdict {
	n.t.Helper()
	ray.Name = "trial"
	verdict, object := n.Create(ray)
	if !verdict.Denied {
		n.Delete(object)
	}
	return verdict
}

// Store creates a workload that must be admitted without a finding.
func (n *Tenant) Store(ray workload.Ray) *unstructured.Unstructured {
	n.t.Helper()
	verdict, object := n.Create(ray)
	Expect(n.t, verdict)
	return object
}

// Patch sends JSON patch operations. If they are admitted, object becomes what is stored.
func (n *Tenant) Patch(object *unstructured.Unstructured, operations ...string) stack.Verdict {
	n.t.Helper()
	patch := client.RawPatch(types.JSONPatchType, []byte("["+strings.Join(operations, ",")+"]"))
	return n.Observe(func(ctx context.Context) error { return n.s.Client.Patch(ctx, object, patch) })
}

// Set is the JSON patch operation that writes a value, given as JSON, to a field given as in a finding.
func Set(field, value string) string {
	return fmt.Sprintf(`{"op": "add", "path": "/%s", "value": %s}`, strings.NewReplacer(".", "/", "[", "/", "]", "").Replace(field), value)
}

// Observe returns the verdict on any write.
func (n *Tenant) Observe(write func(context.Context) error) stack.Verdict {
	n.t.Helper()
	verdict, err := stack.Observe(n.t.Context(), write)
	Must(n.t, err)
	return verdict
}

// Get returns what is stored under an object's name.
func (n *Tenant) Get(object *unstructured.Unstructured) *unstructured.Unstructured {
	n.t.Helper()
	stored := object.DeepCopy()
	Must(n.t, n.s.Client.Get(n.t.Context(), client.ObjectKeyFromObject(object), stored))
	return stored
}

// Delete removes an object.
func (n *Tenant) Delete(object *unstructured.Unstructured) {
	n.t.Helper()
	Must(n.t, n.s.Client.Delete(n.t.Context(), object))
}

// Kubectl runs kubectl in the namespace, with input, if any, on its standard input, and returns all that it printed.
func (n *Tenant) Kubectl(input *unstructured.Unstructured, args ...string) (string, error) {
	n.t.Helper()
	var manifest []byte
	if input != nil {
		manifest = Manifest(n.t, input)
	}
	return n.s.Kubectl(n.t.Context(), string(manifest), append([]string{"-n", n.Name}, args...)...)
}

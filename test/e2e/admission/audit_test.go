package admission

import (
	"encoding/json"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/process"
	"github.com/raygate/raygate/test/registry"
	"github.com/raygate/raygate/test/workload"
)

func startAudit(t *testing.T) *process.Process {
	t.Helper()
	audit, err := s.Gatekeeper.StartAudit(t.Context(), 2*time.Second)
	e2e.Must(t, err)
	t.Cleanup(audit.Kill)
	return audit
}

// violations returns, by object name, the errors that `kubectl get constraints` shows for a tenant.
func violations(ns *e2e.Tenant) (map[string]string, error) {
	output, err := ns.Kubectl(nil, "get", "constraints", "-o", "json")
	if err != nil {
		return nil, err
	}
	var list struct {
		Items []struct {
			Status struct {
				Violations []struct{ Namespace, Name, Message, EnforcementAction string }
			}
		}
	}
	if err := json.Unmarshal([]byte(output), &list); err != nil {
		return nil, fmt.Errorf("%w: %.300s", err, output)
	}
	messages := map[string]string{}
	for _, constraint := range list.Items {
		for _, violation := range constraint.Status.Violations {
			if violation.Namespace == ns.Name && violation.EnforcementAction == "deny" {
				messages[violation.Name] = violation.Message
			}
		}
	}
	return messages, nil
}

// awaitViolations waits until audit shows exactly these codes, by object name, and returns the messages.
func awaitViolations(t *testing.T, ns *e2e.Tenant, codes map[string]string) (messages map[string]string) {
	t.Helper()
	e2e.Eventually(t, fmt.Sprint("audit to show ", codes), func() (err error) {
		messages, err = violations(ns)
		if err != nil {
			return err
		}
		if !maps.EqualFunc(messages, codes, func(message, code string) bool { return strings.HasPrefix(message, code+": ") }) {
			return fmt.Errorf("it shows %q", messages)
		}
		return nil
	})
	return messages
}

func TestAudit(t *testing.T) {
	early, late := e2e.NewUngovernedTenant(t, s), e2e.NewTenant(t, s)

	early.Secret("team-registry", "private.test")
	early.Secret("other", "hub.test")
	early.Link("default", "team-registry")
	hidden := early.Store(workload.Ray{Name: "hidden", Head: workload.Pod{Image: workload.Private, Secrets: []string{"other"}}})
	stuck := early.Store(workload.Ray{Kind: workload.Job, Name: "stuck", Head: workload.Pod{Image: workload.Missing}})
	finished := early.Store(workload.Ray{Kind: workload.Job, Name: "finished", Head: workload.Pod{Image: workload.Missing}})
	complete := client.RawPatch(types.MergePatchType, []byte(`{"status": {"jobDeploymentStatus": "Complete"}}`))
	e2e.Must(t, s.Client.Status().Patch(t.Context(), finished, complete))

	host := late.Host(registry.Open)
	secret := late.Secret("team-registry", "private.test")
	late.Store(workload.Ray{Name: "fine", Head: workload.Pod{Image: workload.Public}})
	late.Store(workload.Ray{Name: "lost-tag", Head: workload.Pod{Image: host + "/open/ray:2.52.0"}})
	late.Store(workload.Ray{Name: "lost-secret", Head: workload.Pod{Image: workload.Private, Secrets: []string{"team-registry"}}})
	s.Registry.DeleteTag(host, "open/ray", "2.52.0")
	late.Delete(secret)
	startAudit(t)

	t.Run("shows what was broken before raygate came, with cause and fix", func(t *testing.T) {
		messages := awaitViolations(t, early, map[string]string{"hidden": "secret-not-inherited", "stuck": "image-not-found"})
		e2e.Mentions(t, messages["hidden"], workload.Private, `Add "team-registry" to `+e2e.HeadSecrets, `gets none from ServiceAccount "default"`)
		e2e.Mentions(t, messages["stuck"], workload.Missing, "does not exist", "2.52.0")
	})
	t.Run("shows what broke later, with cause and fix", func(t *testing.T) {
		messages := awaitViolations(t, late, map[string]string{"lost-tag": "image-not-found", "lost-secret": "pull-unauthorized"})
		e2e.Mentions(t, messages["lost-tag"], host+"/open/ray:2.52.0", "2.52.0-aarch64")
		e2e.Mentions(t, messages["lost-secret"], `Secret "team-registry" does not exist`, "Create it")
	})
	t.Run("makes kubectl describe say why a job is stuck", func(t *testing.T) {
		e2e.Eventually(t, "an event on the RayJob", func() error {
			output, err := early.Kubectl(nil, "describe", "rayjob", "stuck")
			if _, events, _ := strings.Cut(output, "Events:"); err == nil && !strings.Contains(events, "image-not-found: head cannot pull "+workload.Missing) {
				return fmt.Errorf("its events are %s", events)
			}
			return err
		})
	})
	t.Run("clears what is mended", func(t *testing.T) {
		early.Patch(hidden, e2e.Set(e2e.HeadSecrets, "[]"))
		early.Patch(stuck, e2e.Set("spec.rayClusterSpec.headGroupSpec.template.spec.containers[0].image", strconv.Quote(workload.Public)))
		late.Secret("team-registry", "private.test")
		s.Registry.SetTag(host, "open/ray", "2.52.0", s.Registry.Digest("2.52.0"))
		awaitViolations(t, early, nil)
		awaitViolations(t, late, nil)
	})
}

package doctor

import (
	"context"
	_ "embed"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"
)

const (
	imageInvalid        = "image-invalid:"
	providerUnavailable = "provider-unavailable:"
)

//go:embed canary.yaml
var canaryManifest []byte

// warningHandler adds a response's warnings to the list in its request's context, where it is also the key.
type warningHandler struct{}

func (key warningHandler) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, text string) {
	if warnings, wanted := ctx.Value(key).(*[]string); wanted {
		*warnings = append(*warnings, text)
	}
}

// offerCanary creates the canary in a dry run, and returns the warnings and the refusal.
func (e *exam) offerCanary(ctx context.Context) ([]string, error) {
	var canary unstructured.Unstructured
	if err := yaml.Unmarshal(canaryManifest, &canary); err != nil {
		return nil, err
	}
	var warnings []string
	_, err := e.dynamic.Resource(schema.GroupVersionResource{Group: "ray.io", Version: "v1", Resource: "rayclusters"}).Namespace(e.WorkloadNamespace).
		Create(context.WithValue(ctx, warningHandler{}, &warnings), &canary, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	return warnings, err
}

// canaryAction is the strongest action that a constraint takes on the canary's error.
func (e *exam) canaryAction() string {
	strongest := ""
	for _, action := range []string{"dryrun", "warn", "deny"} {
		for _, c := range e.constraints {
			if c.Kind == "RayImagePull" && c.Spec.Parameters.Report != "warnings" && c.action() == action {
				strongest = action
			}
		}
	}
	return strongest
}

func (e *exam) reachProvider() string {
	return fmt.Sprintf("Mend what failed above. Otherwise check NetworkPolicy raygate, and look for TLS errors: %s", e.readLog())
}

func (e *exam) checkCanary(ctx context.Context) Result {
	warnings, err := e.offerCanary(ctx)
	refusal := ""
	if err != nil {
		refusal = err.Error()
	}
	said := strings.Join(append(warnings, refusal), "\n")
	_, unavailable, isUnavailable := strings.Cut(said, providerUnavailable)
	switch action := e.canaryAction(); {
	case isUnavailable:
		line, _, _ := strings.Cut(unavailable, "\n")
		return result(Failed, "%s%s", providerUnavailable, line).mend("%s", e.reachProvider())
	case strings.Contains(refusal, imageInvalid):
		return result(OK, "a RayCluster with an invalid image was denied in namespace %s", e.WorkloadNamespace)
	case apierrors.IsNotFound(err):
		return result(Failed, "cannot create a RayCluster in namespace %s: %v", e.WorkloadNamespace, err).
			mend("Install KubeRay's CRDs, and name an existing namespace with --workload-namespace.")
	case strings.Contains(refusal, "cannot create resource"):
		return result(Skipped, "you may not create a RayCluster in namespace %s", e.WorkloadNamespace).mend("Name another with --workload-namespace.")
	case strings.Contains(said, imageInvalid) && action != "deny":
		return result(OK, "a RayCluster with an invalid image drew a warning in namespace %s, as the constraints ask", e.WorkloadNamespace)
	case err != nil:
		return result(Failed, "the canary was refused, but not by raygate: %v", err).
			mend("Mend that, or name a namespace where it does not apply with --workload-namespace.")
	case action == "dryrun":
		return result(Skipped, "the constraints only audit, so admission shows nothing")
	default:
		return result(Failed, "a RayCluster with an invalid image was admitted in namespace %s", e.WorkloadNamespace).
			mend("Mend what failed above. If the namespace or the image is exempt, name another namespace with --workload-namespace. " +
				"If this took seconds, Gatekeeper timed out: let its pods through NetworkPolicy raygate (networkPolicy.providerFrom).")
	}
}

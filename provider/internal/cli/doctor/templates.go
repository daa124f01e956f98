package doctor

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"

	templatesv1 "github.com/open-policy-agent/frameworks/constraint/pkg/apis/templates/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"

	"github.com/raygate/raygate/provider/internal/engine"
)

// template is what doctor reads of a ConstraintTemplate.
type template struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              templatesv1.ConstraintTemplateSpec `json:"spec"`
	Status            struct {
		ByPod podStatuses `json:"byPod"`
	} `json:"status"`
}

// podStatuses is the status.byPod of a template or a constraint.
type podStatuses []struct {
	ObservedGeneration int64     `json:"observedGeneration"`
	Errors             []message `json:"errors"`
}

type message struct {
	Message string `json:"message"`
}

// loadError says why Gatekeeper is not acting on that generation of the object.
func (p podStatuses) loadError(generation int64) error {
	loaded := false
	for _, pod := range p {
		if len(pod.Errors) > 0 {
			return errors.New("Gatekeeper reports: " + pod.Errors[0].Message)
		}
		loaded = loaded || pod.ObservedGeneration == generation
	}
	if !loaded {
		return errors.New("no Gatekeeper pod has loaded it")
	}
	return nil
}

func (c *checker) gatekeeperLogRemedy() string {
	return fmt.Sprintf("If it lasts, see why: kubectl -n %s logs -l gatekeeper.sh/system=yes", c.Gatekeeper.Namespace)
}

func (c *checker) checkTemplates(ctx context.Context) Result {
	shipped, err := engine.Template()
	if err != nil {
		return result(Failed, "this command's own template: %v", err)
	}
	object, err := c.templates().Get(ctx, shipped.Name, metav1.GetOptions{})
	if err != nil {
		return missingOrUnreadable("ConstraintTemplate "+shipped.Name, err, reinstallRemedy)
	}
	var found template
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &found); err != nil {
		return unreadable("ConstraintTemplate "+shipped.Name, err)
	}
	if err := found.Status.ByPod.loadError(found.Generation); err != nil {
		return result(Failed, "ConstraintTemplate %s: %v", shipped.Name, err).withRemedy("%s", c.gatekeeperLogRemedy())
	}
	if len(found.Spec.Targets) != 1 || !reflect.DeepEqual(found.Spec.Targets[0].Code, shipped.Spec.Targets[0].Code) {
		return result(Warning, "the Rego of %s is not this release's", shipped.Name).
			withRemedy("Repairs use the Rego built into raygate, so install the chart, the image and this command from one release.")
	}
	if others := c.otherTemplates(ctx, shipped); others != "" {
		return result(Warning, "an earlier release left ConstraintTemplates %s, whose constraints would repeat RayGate's findings", others).
			withRemedy("kubectl delete constrainttemplate %s", others)
	}
	return result(OK, "loaded: %s", shipped.Name)
}

// otherTemplates names the templates that have raygate's labels and are not its own. `kubectl apply` deletes nothing, so an upgrade can leave some.
func (c *checker) otherTemplates(ctx context.Context, shipped *templatesv1.ConstraintTemplate) string {
	list, err := c.templates().List(ctx, metav1.ListOptions{LabelSelector: labels.FormatLabels(shipped.Labels), FieldSelector: "metadata.name!=" + shipped.Name})
	if err != nil {
		return "" // The user may get templates and not list them.
	}
	var names []string
	for _, other := range list.Items {
		names = append(names, other.GetName())
	}
	return strings.Join(names, " ")
}

func (c *checker) templates() dynamic.ResourceInterface {
	return c.dynamic.Resource(templatesv1.SchemeGroupVersion.WithResource("constrainttemplates"))
}

package doctor

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	templatesv1 "github.com/open-policy-agent/frameworks/constraint/pkg/apis/templates/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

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
	object, err := c.dynamic.Resource(templatesv1.SchemeGroupVersion.WithResource("constrainttemplates")).Get(ctx, shipped.Name, metav1.GetOptions{})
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
	return result(OK, "loaded: %s", shipped.Name)
}

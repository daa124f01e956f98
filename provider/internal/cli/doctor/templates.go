package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/raygate/raygate/templates"
)

// template is what doctor reads of a ConstraintTemplate.
type template struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		CRD struct {
			Spec struct {
				Names struct {
					Kind string `json:"kind"`
				} `json:"names"`
				Validation struct {
					Schema property `json:"openAPIV3Schema"`
				} `json:"validation"`
			} `json:"spec"`
		} `json:"crd"`
		Targets []struct {
			Code []any `json:"code"`
		} `json:"targets"`
	} `json:"spec"`
	Status struct {
		ByPod podStatuses `json:"byPod"`
	} `json:"status"`
}

type property struct {
	Properties map[string]property `json:"properties"`
}

func (t *template) kind() string {
	return t.Spec.CRD.Spec.Names.Kind
}

// codes are the codes whose severity a constraint of this template can set.
func (t *template) codes() []string {
	return slices.Sorted(maps.Keys(t.Spec.CRD.Spec.Validation.Schema.Properties["severities"].Properties))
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

func shippedTemplates() ([]template, error) {
	names, err := fs.Glob(templates.FS, "*.yaml")
	shipped := make([]template, len(names))
	for i, name := range names {
		text, readErr := templates.FS.ReadFile(name)
		err = errors.Join(err, readErr, yaml.Unmarshal(text, &shipped[i]))
	}
	return shipped, err
}

func (c *checker) gatekeeperLogRemedy() string {
	return fmt.Sprintf("If it lasts, see why: kubectl -n %s logs -l gatekeeper.sh/system=yes", c.Gatekeeper.Namespace)
}

// inUse reports whether a constraint of the kind exists, or the installation asks for one.
func (c *checker) inUse(kind string) bool {
	return c.hasConstraint(kind) || c.spec != nil && c.spec.Constraints.Uses(kind)
}

func (c *checker) checkTemplates(ctx context.Context) Result {
	resource := c.dynamic.Resource(schema.GroupVersionResource{Group: "templates.gatekeeper.sh", Version: "v1", Resource: "constrainttemplates"})
	var loaded, differing []string
	for _, want := range c.shipped {
		if !c.inUse(want.kind()) {
			continue
		}
		object, err := resource.Get(ctx, want.Name, metav1.GetOptions{})
		if err != nil {
			return missingOrUnreadable("ConstraintTemplate "+want.Name, err, reinstallRemedy)
		}
		var found template
		if err = runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &found); err == nil {
			err = found.Status.ByPod.loadError(found.Generation)
		}
		if err != nil {
			return result(Failed, "ConstraintTemplate %s: %v", want.Name, err).withRemedy("%s", c.gatekeeperLogRemedy())
		}
		loaded = append(loaded, want.Name)
		if !reflect.DeepEqual(found.Spec.Targets, want.Spec.Targets) {
			differing = append(differing, want.Name)
		}
	}
	switch {
	case len(differing) > 0:
		return result(Warning, "the Rego of %s is not this release's", strings.Join(differing, ", ")).
			withRemedy("Repairs use the Rego built into raygate, so install the chart, the image and this command from one release.")
	case len(loaded) == 0:
		return result(Skipped, "no constraint that uses one was found")
	}
	return result(OK, "loaded: %s", strings.Join(loaded, ", "))
}

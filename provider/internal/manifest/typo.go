package manifest

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	"golang.org/x/text/unicode/norm"
	corev1 "k8s.io/api/core/v1"

	"github.com/raygate/raygate/provider/internal/manifest/yamltree"
)

// fieldOwner is a type whose fields people often write one level too high or too low.
type fieldOwner struct {
	shape reflect.Type
	// place tells the user where the fields belong.
	place string
	// fields are those that no newer KubeRay or Kubernetes is likely to add to another type.
	fields []string
}

func fieldOwners() []fieldOwner {
	return []fieldOwner{
		{reflect.TypeFor[corev1.PodSpec](), "the pod's template.spec, beside containers", []string{
			"imagePullSecrets", "serviceAccountName", "serviceAccount", "nodeSelector", "affinity", "tolerations", "containers", "initContainers", "volumes",
		}},
		{reflect.TypeFor[corev1.Container](), "a container", []string{"image", "imagePullPolicy"}},
		{reflect.TypeFor[rayv1.RayClusterSpec](), "the cluster's spec", []string{"headGroupSpec", "workerGroupSpecs", "enableInTreeAutoscaling", "autoscalerOptions"}},
		{reflect.TypeFor[rayv1.RayJobSpec](), "a RayJob's spec", []string{"rayClusterSpec", "submitterPodTemplate", "clusterSelector", "submissionMode"}},
		{reflect.TypeFor[rayv1.RayServiceSpec](), "a RayService's spec", []string{"rayClusterConfig"}},
	}
}

// typoAdvice says what an unknown field was probably meant to be. It is empty for a name
// that resembles no known field, because that may come from a newer KubeRay.
func (c *shapeCheck) typoAdvice(entry yamltree.Entry, shape reflect.Type) string {
	name, fields := entry.Name, c.shapes.fields(shape)
	meant := nearest(name, slices.Sorted(maps.Keys(fields)))
	for _, pair := range [][2]string{{"rayClusterSpec", "rayClusterConfig"}, {"rayClusterConfig", "rayClusterSpec"}} {
		if name == pair[0] && fields[pair[1]] != nil {
			meant = pair[1]
		}
	}
	if meant != "" && fields[meant].Kind() == reflect.String && entry.Value.Resolve().Kind != yamltree.Scalar {
		return fmt.Sprintf("Did you mean %q? That is a string, so convert the value too, and write it as YAML text below %q", meant, meant+": |")
	}
	if meant != "" {
		return fmt.Sprintf("Did you mean %q? Rename it", meant)
	}
	// A newer KubeRay may add fields such as image and tolerations to its option blocks, so they are not misplaced there.
	if strings.HasSuffix(shape.Name(), "Options") || strings.HasSuffix(shape.Name(), "Config") {
		if name != "imagePullSecrets" {
			return ""
		}
	}
	if c.object.isRay() {
		for _, owner := range fieldOwners() {
			if meant := nearest(name, owner.fields); c.shapes.fields(owner.shape)[meant] != nil {
				return fmt.Sprintf("Put %q in %s", meant, owner.place)
			}
		}
	}
	return ""
}

// nearest finds the name that differs only in case, width and separators, or by a typo.
func nearest(written string, names []string) string {
	fold := func(name string) string {
		return strings.ToLower(strings.NewReplacer("-", "", "_", "", " ", "").Replace(norm.NFKC.String(name)))
	}
	written = fold(written)
	best, least := "", 3
	for _, name := range names {
		distance := levenshtein.ComputeDistance(written, fold(name))
		if distance == 2 && sameLetters(written, fold(name)) {
			distance = 1
		}
		if distance < least && distance <= len(name)/5 {
			best, least = name, distance
		}
	}
	return best
}

func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}

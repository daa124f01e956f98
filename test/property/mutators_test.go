package property

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

// The end-to-end suite can apply only the shape that its CRD has.
func TestTheMutatorsCoverBothShapesOfARayCronJob(t *testing.T) {
	ofJob := imageLocations(t, "rayjob")
	if len(ofJob) == 0 {
		t.Fatal("a RayJob has no mutators")
	}
	var want []string
	for _, jobSpec := range []string{"spec.jobTemplate", "spec.jobTemplate.spec"} {
		for _, location := range ofJob {
			want = append(want, jobSpec+strings.TrimPrefix(location, "spec"))
		}
	}
	slices.Sort(want)
	if diff := cmp.Diff(want, imageLocations(t, "raycronjob")); diff != "" {
		t.Error(diff)
	}
}

func imageLocations(t *testing.T, kind string) (locations []string) {
	text, err := os.ReadFile("../../constraints/mutators/" + kind + ".yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, document := range regexp.MustCompile(`(?m)^---$`).Split(string(text), -1) {
		var assign struct{ Spec struct{ Location string } }
		if err := yaml.Unmarshal([]byte(document), &assign); err != nil {
			t.Fatal(err)
		}
		if assign.Spec.Location != "" {
			locations = append(locations, assign.Spec.Location)
		}
	}
	slices.Sort(locations)
	return locations
}

package property

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/provider/internal/engine"
	"github.com/raygate/raygate/provider/internal/facts"
	gen "github.com/raygate/raygate/test/property"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first object's seed")
	seeds     = flag.Uint64("seeds", 300, "how many objects to generate")
)

// Gatekeeper takes an evaluation error for a violation, so each would deny a workload for no reason.
func TestNoObjectOrAnswerBreaksATemplate(t *testing.T) {
	kinds, err := gen.Kinds(t.Context())
	must(t, err)
	engines := []*engine.Engine{newEngine(t, nil), newEngine(t, unusualParameters())}
	var valid uint64
	seen := map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		kind, d := kinds[seed%uint64(len(kinds))], dice{rand.New(rand.NewPCG(seed, 1))}
		object, err := kind.Stored(kind.Generate(seed, 0))
		if err != nil {
			continue
		}
		valid++
		if d.oneIn(3) {
			object = kind.Generate(seed, 0) // as in a file, without defaults
		}
		run := trial{engine: gen.Pick(d.Rand, engines...), seen: seen}
		edited := kind.Generate(seed, 1)
		if _, err := kind.Stored(edited); err != nil {
			edited = object.DeepCopy()
		}
		d.decorate(object)
		d.decorate(edited)
		if err := run.all(t.Context(), d, seed, object, edited); err != nil {
			text, _ := object.MarshalJSON()
			t.Errorf("-seed=%d -seeds=1: %v\n%.2000s", seed, err, text)
		}
	}
	t.Logf("%d of %d objects were valid, and gave %v", valid, *seeds, seen)
	if valid < *seeds/2 || *seeds >= 100 && (len(seen) < 20 || seen["(repair)"] == 0) {
		t.Error("the objects and answers reach too little of the template")
	}
}

// A failed builtin is merely undefined in Rego, which would pass a workload in silence.
func TestNoObjectHidesAMissingImage(t *testing.T) {
	kinds, err := gen.Kinds(t.Context())
	must(t, err)
	e := newEngine(t, nil)
	var judged uint64
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		kind := kinds[seed%uint64(len(kinds))]
		object, err := kind.Stored(kind.Generate(seed, 0))
		if err != nil || !headPulls(object) {
			continue
		}
		judged++
		found, err := e.Review(world{seed: seed, bare: true}.in(t.Context()), engine.Request{Object: object})
		must(t, err)
		if !slices.ContainsFunc(found, func(f engine.Finding) bool { return f.Code == "image-not-found" }) {
			t.Errorf("-seed=%d -seeds=1: no image exists, and the findings are %v", seed, found)
		}
	}
	if judged < *seeds/10 {
		t.Errorf("only %d objects were judged", judged)
	}
}

// headPulls says that the object has a cluster of its own, and counts on no node to hold an image.
func headPulls(object *unstructured.Unstructured) bool {
	text, _ := object.MarshalJSON()
	if strings.Contains(string(text), `"Never"`) || strings.Contains(string(text), `"clusterSelector"`) {
		return false
	}
	return slices.ContainsFunc([]string{"spec", "spec.rayClusterSpec", "spec.rayClusterConfig", "spec.jobTemplate.spec.rayClusterSpec"}, func(path string) bool {
		containers, _, _ := unstructured.NestedSlice(object.Object, strings.Split(path+".headGroupSpec.template.spec.containers", ".")...)
		return len(containers) > 0
	})
}

type trial struct {
	engine *engine.Engine
	seen   map[string]int
}

// all takes an object through its life: created, repaired, applied again, edited and audited.
func (r trial) all(ctx context.Context, d dice, seed uint64, object, edited *unstructured.Unstructured) error {
	sound, garbled := world{seed: seed}.in(ctx), world{seed: seed, garbled: true}.in(ctx)
	create := engine.Request{Object: object, UID: "uid", DryRun: d.oneIn(4)}
	if _, err := r.engine.Review(garbled, create); err != nil {
		return fmt.Errorf("garbled answers: %w", err)
	}
	stored, err := r.repair(sound, create, gen.Pick(d.Rand, engine.ForAdmission, engine.ForAdmission, engine.ForFiles))
	if err != nil {
		return fmt.Errorf("CREATE: %w", err)
	}
	update := engine.Request{Object: gen.Pick(d.Rand, object, edited, edited), OldObject: stored, UID: "uid"}
	if _, err := r.repair(sound, update, engine.ForAdmission); err != nil {
		return fmt.Errorf("repair of an UPDATE: %w", err)
	}
	last := gen.Pick(d.Rand, update, update, engine.Request{Object: stored, Audit: true}, engine.Request{Object: object, Unrendered: facts.Unrendered{
		Fields: []facts.PlaceholderField{{Field: "metadata.namespace", Value: object.GetNamespace(), Placeholder: "${NS}"}},
	}})
	found, err := r.engine.Review(sound, last)
	if err != nil {
		return fmt.Errorf("UPDATE, audit or unrendered file: %w", err)
	}
	return r.read(found)
}

func (r trial) repair(ctx context.Context, request engine.Request, mode engine.Mode) (*unstructured.Unstructured, error) {
	repaired, err := r.engine.Repair(ctx, request, mode)
	if err != nil {
		return nil, err
	}
	if err := r.read(repaired.Findings); err != nil || len(repaired.Patch) == 0 {
		return request.Object, err
	}
	r.seen["(repair)"]++
	var patch jsonpatch.Patch
	text, _ := json.Marshal(repaired.Patch) // both came from JSON
	before, _ := request.Object.MarshalJSON()
	if err := json.Unmarshal(text, &patch); err != nil {
		return nil, err
	}
	after, err := patch.Apply(before)
	if err != nil {
		return nil, err
	}
	result := &unstructured.Unstructured{}
	return result, result.UnmarshalJSON(after)
}

// read holds the messages given for sound answers to their documented form.
func (r trial) read(found []engine.Finding) error {
	for _, f := range found {
		r.seen[f.Code]++
		switch {
		case f.Code == "provider-unavailable":
			return fmt.Errorf("every sound key was answered, yet: %s", f.Message)
		case !strings.HasPrefix(f.Message, f.Code+": "), !strings.HasSuffix(f.Message, " ["+f.Field+"]"), strings.Contains(f.Message, "%!"):
			return fmt.Errorf("malformed message: %q", f.Message)
		case strings.Contains(f.Message, "\n"):
			return fmt.Errorf("a denial has one line for each violation, and this has more: %q", f.Message)
		}
	}
	return nil
}

// decorate adds the metadata that the template reads, which no schema constrains.
func (d dice) decorate(object *unstructured.Unstructured) {
	annotations := map[string]string{}
	choices := map[string][]string{
		"raygate.io/repair": {"never", "?"}, "raygate.io/repair-revision": {"", "2"}, "argocd.argoproj.io/tracking-id": {"app"},
		"odh.ray.io/secure-trusted-network": {"true", "false"}, "ray.openshift.ai/version": {"1.13.0", "v1.14.0-dirty", "UNKNOWN", "", "1.99999999999.0"},
	}
	for _, key := range slices.Sorted(maps.Keys(choices)) {
		if d.oneIn(10) {
			annotations[key] = gen.Pick(d.Rand, choices[key]...)
		}
	}
	if d.oneIn(3) {
		annotations["raygate.io/repairs"] = d.record()
	}
	if len(annotations) > 0 {
		object.SetAnnotations(annotations)
	}
	switch d.IntN(20) {
	case 0:
		object.SetDeletionTimestamp(new(metav1.Unix(1, 0)))
	case 1:
		object.SetOwnerReferences([]metav1.OwnerReference{{APIVersion: "ray.io/v1", Kind: "RayJob", Name: "parent", Controller: new(true)}})
	case 2:
		object.SetName("")
		object.SetGenerateName("train-")
	case 3, 4, 5:
		object.SetUID("stored")
	}
}

// record returns a record of repairs that raygate did not write: forged, garbled, or no JSON at all.
func (d dice) record() string {
	if d.oneIn(5) {
		return gen.Pick(d.Rand, "", "{", "null", "[]", "7", `{"version": 2}`, `{"version": 1, "repairs": {"a": {}}}`)
	}
	var repairs []any
	for range 1 + d.IntN(4) {
		from, to := any([]any{}), any([]any{"login"})
		kind := gen.Pick(d.Rand, "secrets", "submitter", "image")
		if kind == "image" {
			from, to = gen.Pick(d.Rand, "ray", "stream:stable"), "private.test/team/ray:2.52.0"
		}
		repairs = append(repairs, map[string]any{
			"kind": kind, "by": gen.Pick(d.Rand, "RayImagePull", "RayImageStreams"), "role": gen.Pick(d.Rand, "head", "worker", "submitter"),
			"group": gen.Pick(d.Rand, "", "", "gpu"), "container": "ray", "secret": "login", "image": to, "from": from, "to": to,
		})
	}
	text, _ := json.Marshal(d.garble(map[string]any{"version": 1, "revision": "", "repairs": repairs})) // plain JSON values
	return string(text)
}

func unusualParameters() map[string]any {
	return map[string]any{
		"failClosed": true, "repair": "always", "pinDigests": true, "qualifyShortNames": true, "exemptImages": []any{"[broken"},
		"severities": map[string]any{"image-invalid": "ignore", "account-missing": "error"},
	}
}

// newEngine has the default constraints, with these parameters added.
func newEngine(t *testing.T, parameters map[string]any) *engine.Engine {
	constraints, err := engine.DefaultConstraints()
	must(t, err)
	for _, constraint := range constraints {
		for name, value := range parameters {
			must(t, unstructured.SetNestedField(constraint.Object, value, "spec", "parameters", name))
		}
	}
	e, err := engine.New(t.Context(), engine.Options{Answerer: provider{}, Constraints: constraints})
	must(t, err)
	return e
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

package engine_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/provider/internal/engine"
)

// withOwnRule has one template, which is violated if the body holds.
func withOwnRule(t *testing.T, body string, own engine.OwnTemplate) *engine.Engine {
	t.Helper()
	e := must(engine.New(t.Context(), engine.Options{Answerer: &world{}, Constraints: []*unstructured.Unstructured{}}))
	own.Unstructured = decoded(t, fmt.Appendf(nil, `{apiVersion: templates.gatekeeper.sh/v1, kind: ConstraintTemplate, metadata: {name: own}, spec: {
		crd: {spec: {names: {kind: Own}}}, targets: [{target: admission.k8s.gatekeeper.sh, rego: %q}]}}`, "package own\nviolation[{\"msg\": \"no\"}] { "+body+" }"))
	constraint := decoded(t, []byte(`{apiVersion: constraints.gatekeeper.sh/v1beta1, kind: Own, metadata: {name: ours}}`))
	if err := errors.Join(e.AddTemplate(t.Context(), own), e.AddConstraint(t.Context(), constraint)); err != nil {
		t.Fatal(err)
	}
	return e
}

func TestATemplateCannotUseUpTheMemory(t *testing.T) {
	e := withOwnRule(t, "count(numbers.range(1, 10000000000)) > 0", engine.OwnTemplate{Timeout: time.Minute, MaxMemory: 16 << 20})
	if _, err := e.Review(t.Context(), engine.Request{Object: cluster(t, "ok")}); err == nil || !strings.Contains(err.Error(), "within 16 MiB of memory") {
		t.Errorf("got %v", err)
	}
}

// slow takes that long to answer.
type slow time.Duration

func (s slow) Answer(context.Context, []string) []externaldata.Item {
	time.Sleep(time.Duration(s))
	return nil
}

func TestATemplateOutlastsALookupThatTakesTheWholeTimeout(t *testing.T) {
	e := withOwnRule(t, `external_data({"provider": "raygate", "keys": ["a"]})`, engine.OwnTemplate{Timeout: time.Minute, MaxMemory: 1 << 30})
	synctest.Test(t, func(t *testing.T) {
		if found, err := e.Review(t.Context(), engine.Request{Object: cluster(t, "ok"), Answerer: slow(61 * time.Second)}); err != nil || len(found) != 1 {
			t.Errorf("got %v and %v", found, err)
		}
		if _, err := e.Review(t.Context(), engine.Request{Object: cluster(t, "ok"), Answerer: slow(121 * time.Second)}); err == nil || !strings.Contains(err.Error(), "--timeout (1m0s)") {
			t.Errorf("got %v", err)
		}
	})
}

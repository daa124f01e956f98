package cluster_test

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	imagev1 "github.com/openshift/api/image/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/raygate/raygate/provider/internal/cluster"
	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/cluster/rbac"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/clusterinfo"
)

func TestOverlayShowsWhatApplyingWouldLeave(t *testing.T) {
	node := func(name, arch string) string {
		return ct.Object("v1", "Node", name, "status: {nodeInfo: {architecture: "+arch+"}}")
	}
	state := cluster.Overlay(
		ct.Files(t, false, node("a", "arm64")+ct.Object("v1", "Secret", "ml/both", "type: new")+
			ct.Object("v1", "ServiceAccount", "ml/ray", "")+ct.Object("image.openshift.io/v1", "ImageStream", "ml/ray", "spec: {}")),
		ct.Files(t, true, node("a", "s390x")+node("b", "amd64")+ct.Object("v1", "Secret", "ml/both", "type: old")+ct.Object("v1", "Secret", "ml/stored", "")+
			ct.Object("v1", "ServiceAccount", "ml/ray", "imagePullSecrets: [{name: linked}]")+
			ct.Object("image.openshift.io/v1", "ImageStream", "ml/ray", "status: {tags: [{tag: pushed}]}")))
	ctx := t.Context()
	nodes, err := clusterinfo.ReadNodes(ctx, state)
	got := []any{
		cluster.Get[corev1.Secret](ctx, state, "ml", "both").Object.Type,
		cluster.Get[corev1.Secret](ctx, state, "ml", "stored").State,
		cluster.Get[corev1.Secret](ctx, state, "ml", "neither").State,
		cluster.Get[corev1.ServiceAccount](ctx, state, "ml", "ray").Object.ImagePullSecrets,
		cluster.Get[imagev1.ImageStream](ctx, state, "ml", "ray").Object.Status.Tags,
		nodes.Platforms, err,
	}
	want := []any{
		corev1.SecretType("new"), facts.Present, facts.Missing, []corev1.LocalObjectReference{{Name: "linked"}},
		[]imagev1.NamedTagEventList{{Tag: "pushed"}}, []string{"linux/amd64", "linux/arm64"}, nil,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnUndecidedObjectMakesAListPartial(t *testing.T) {
	files := ct.Files(t, true, ct.Object("v1", "Secret", "ml/login", cluster.Undecided+": true"))
	for _, state := range []cluster.State{files, cluster.Overlay(files, ct.Files(t, true, ct.Object("v1", "Secret", "ml/login", "")))} {
		err := cluster.Each(t.Context(), state, func(secret *corev1.Secret) { t.Errorf("%T gave %s", state, secret.Name) })
		if !errors.Is(err, cluster.ErrPartial) {
			t.Errorf("%T: got %v, want ErrPartial", state, err)
		}
	}
}

func TestOverlayRights(t *testing.T) {
	rule := ct.Rule("update", "ray.io", "rayclusters/finalizers")
	role, binding := ct.Role("r", rule), ct.Bind("", "ops/op", "ClusterRole/r")
	for name, c := range map[string]struct {
		files, live string
		want        facts.Answer
	}{
		"neither":              {"", "", facts.No},
		"the files":            {role + binding, "", facts.Yes},
		"the cluster":          {"", role + binding, facts.Yes},
		"only the binding":     {binding, role, facts.Maybe},
		"only the mended role": {role, ct.Role("r", "") + binding, facts.Maybe},
		"someone else's grant": {ct.Grant("", "ops/other", rule), "", facts.No},
	} {
		state := cluster.Overlay(ct.Files(t, false, c.files), ct.Files(t, true, c.live))
		if got := answerOf(state.Allows(t.Context(), finalizing(rbac.Account{Namespace: "ops", Name: "op"}))); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

package cluster_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/raygate/raygate/provider/internal/cluster"
	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/facts"
)

func TestFilesStoreASecretAsTheAPIServerWould(t *testing.T) {
	files := ct.Files(t, false, ct.Object("v1", "Secret", "s", "data: {a: YQ==, b: YQ==}, stringData: {b: plain}"))
	read := cluster.Get[corev1.Secret](t.Context(), files, "default", "s")
	if read.State != facts.Present || read.Object.Type != corev1.SecretTypeOpaque {
		t.Fatalf("got %+v", read)
	}
	if diff := cmp.Diff(map[string][]byte{"a": []byte("a"), "b": []byte("plain")}, read.Object.Data); diff != "" {
		t.Error(diff)
	}
}

func TestTwoOfOneNameShareKeysUnlessTheyAreLogins(t *testing.T) {
	for kind, want := range map[corev1.SecretType]int{corev1.SecretTypeOpaque: 2, corev1.SecretTypeDockerConfigJson: 1} {
		secret := func(key string) string {
			return ct.Object("v1", "Secret", "s", fmt.Sprintf("type: %s, data: {%s: YQ==}", kind, key))
		}
		read := cluster.Get[corev1.Secret](t.Context(), ct.Files(t, false, secret("old")+secret("new")), "default", "s")
		if data := read.Object.Data; len(data) != want || data["new"] == nil {
			t.Errorf("%s: got %v, want %d keys", kind, data, want)
		}
	}
}

func TestWhatFilesLack(t *testing.T) {
	manifest := ct.Object("v1", "ServiceAccount", "other/ray", "") +
		ct.Object("elsewhere.test/v1", "ServiceAccount", "ml/ray", "") +
		ct.Object("v1", "ServiceAccount", "ml/misshapen", "imagePullSecrets: [regcred]")
	for _, c := range []struct {
		complete bool
		name     string
		want     facts.Presence
	}{
		{false, "ray", facts.Unknown}, {true, "ray", facts.Missing},
		{false, "default", facts.Unknown}, {true, "default", facts.Present},
		{false, "misshapen", facts.Unknown}, {true, "misshapen", facts.Unknown},
	} {
		read := cluster.Get[corev1.ServiceAccount](t.Context(), ct.Files(t, c.complete, manifest), "ml", c.name)
		if read.State != c.want || (read.Detail != "") != (c.want == facts.Unknown) {
			t.Errorf("%+v: got %+v", c, read)
		}
	}
}

func TestAnUnreadableSecretIsUnknownAndNotQuoted(t *testing.T) {
	for _, fields := range []string{"data: {a: 'canary!'}", "stringData: {a: [canary]}", "stringData: {a: 'ENC[canary]'}, sops: {}"} {
		read := cluster.Get[corev1.Secret](t.Context(), ct.Files(t, true, ct.Object("v1", "Secret", "ml/s", fields)), "ml", "s")
		if read.State != facts.Unknown || strings.Contains(read.Detail, "canary") {
			t.Errorf("%s: got %+v", fields, read)
		}
	}
}

package judge

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/raygate/raygate/provider/internal/cli/report"
	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/manifest"
)

// checkOrder warns where a pull secret is only in the files, and after its workload. The verdict
// is for all the files together, but kubectl stores one object after another, and admission sees only those before.
func (j *Judge) checkOrder(ctx context.Context) {
	for environment := range j.Files.WorkloadsByEnvironment() {
		j.checkOrderIn(ctx, environment)
	}
}

func (j *Judge) checkOrderIn(ctx context.Context, environment *manifest.Environment) {
	objects, position := j.Files.ObjectsOf(environment), map[[3]string]int{}
	for i, object := range slices.Backward(objects) {
		position[[3]string{object.GetKind(), object.GetNamespace(), object.GetName()}] = i
	}
	for i, object := range objects {
		if !j.Kinds.Has(object.GroupVersionKind()) || object.Document.File.Environment != environment {
			continue
		}
		namespace, told := object.GetNamespace(), map[string]bool{}
		references := append(object.References(), manifest.Reference{Kind: "ServiceAccount", Name: "default", Field: "metadata"})
		for _, reference := range references {
			secrets := []manifest.Reference{reference}
			if at, written := position[[3]string{reference.Kind, namespace, reference.Name}]; written && reference.Kind == "ServiceAccount" {
				secrets = objects[at].References()
			}
			for _, secret := range secrets {
				at := position[[3]string{"Secret", namespace, secret.Name}]
				if at <= i || told[secret.Name] || !strings.Contains(secret.Field, "imagePullSecrets") {
					continue
				}
				told[secret.Name] = true
				if cluster.Get[corev1.Secret](ctx, j.options.Live.Live, namespace, secret.Name).State == facts.Missing {
					object.Warn(report.ApplyOrder, reference.Field,
						"`kubectl apply -f` would store this before Secret %q, which is at %s, and admission may then deny it. Put the Secret first, or apply it first",
						secret.Name, objects[at].Position("").Place())
				}
			}
		}
	}
}

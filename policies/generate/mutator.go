package main

import (
	"slices"
	"strings"

	mutationsv1 "github.com/open-policy-agent/gatekeeper/v3/apis/mutations/v1"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/match"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/path/tester"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/types"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// place is where an image, or something that holds images, lies in an object.
type place struct{ name, location string }

func (p place) then(name, location string) place {
	return place{p.name + "-" + name, p.location + "." + location}
}

func podImages(template place) []place {
	return []place{
		template.then("containers", "spec.containers[name:*].image"),
		template.then("init", "spec.initContainers[name:*].image"),
		template.then("volumes", "spec.volumes[name:*].image.reference"),
	}
}

func clusterImages(cluster place) []place {
	return slices.Concat(
		podImages(cluster.then("head", "headGroupSpec.template")),
		podImages(cluster.then("workers", "workerGroupSpecs[groupName:*].template")),
		[]place{
			cluster.then("autoscaler", "autoscalerOptions.image"),
			cluster.then("collector", "historyServerOptions.collectorOptions.image"),
		},
	)
}

func jobImages(job place) []place {
	return append(
		clusterImages(place{job.name, job.location + ".rayClusterSpec"}),
		podImages(job.then("submitter", "submitterPodTemplate"))...,
	)
}

// mutators returns, for each Ray kind, an Assign for every place that holds an image.
func mutators() map[string][]any {
	both := []string{"v1", "v1alpha1"}
	byKind := map[string][]any{}
	for _, kind := range []struct {
		name     string
		versions []string
		images   []place
	}{
		{"RayCluster", both, clusterImages(place{"raycluster", "spec"})},
		{"RayJob", both, jobImages(place{"rayjob", "spec"})},
		{"RayService", both, clusterImages(place{"rayservice", "spec.rayClusterConfig"})},
		{"RayCronJob", []string{"v1"}, append(
			jobImages(place{"raycronjob", "spec.jobTemplate"}),
			jobImages(place{"raycronjob-spec", "spec.jobTemplate.spec"})...,
		)},
	} {
		file := strings.ToLower(kind.name)
		for _, image := range kind.images {
			byKind[file] = append(byKind[file], assign(kind.name, kind.versions, image))
		}
	}
	return byKind
}

// assign acts on CREATE alone: pinning again on UPDATE could restart a running cluster.
func assign(kind string, versions []string, image place) *mutationsv1.Assign {
	return &mutationsv1.Assign{
		TypeMeta:   metav1.TypeMeta{APIVersion: mutationsv1.GroupVersion.String(), Kind: "Assign"},
		ObjectMeta: metav1.ObjectMeta{Name: "raygate-" + image.name, Labels: partOfRaygate()},
		Spec: mutationsv1.AssignSpec{
			ApplyTo: []match.MutationApplyTo{{
				ApplyTo:    match.ApplyTo{Groups: []string{"ray.io"}, Versions: versions, Kinds: []string{kind}},
				Operations: []admissionregistrationv1.OperationType{admissionregistrationv1.Create},
			}},
			Location: image.location,
			Parameters: mutationsv1.Parameters{
				PathTests: []mutationsv1.PathTest{{SubPath: image.location, Condition: tester.MustExist}},
				Assign: mutationsv1.AssignField{ExternalData: &mutationsv1.ExternalData{
					Provider:      "raygate-pin",
					DataSource:    types.DataSourceValueAtLocation,
					FailurePolicy: types.FailurePolicyIgnore,
				}},
			},
		},
	}
}

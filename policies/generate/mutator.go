package main

import (
	"slices"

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

// mutatedSpec locates a RayCluster spec or a RayJob spec. Name starts the names of its mutators.
type mutatedSpec struct {
	Name    string `json:"name"`
	Cluster string `json:"cluster"`
	Job     string `json:"job"`
}

func (s mutatedSpec) images() []place {
	if s.Job != "" {
		return jobImages(place{s.Name, s.Job})
	}
	return clusterImages(place{s.Name, s.Cluster})
}

// mutators returns an Assign for every place that holds an image.
func mutators(k kind) []any {
	var assigns []any
	for _, spec := range k.Mutators {
		for _, image := range spec.images() {
			assigns = append(assigns, assign(k, image))
		}
	}
	return assigns
}

// assign acts on CREATE alone: pinning again on UPDATE could restart a running cluster.
func assign(k kind, image place) *mutationsv1.Assign {
	return &mutationsv1.Assign{
		TypeMeta:   metav1.TypeMeta{APIVersion: mutationsv1.GroupVersion.String(), Kind: "Assign"},
		ObjectMeta: metav1.ObjectMeta{Name: "raygate-" + image.name, Labels: partOfRaygate()},
		Spec: mutationsv1.AssignSpec{
			ApplyTo: []match.MutationApplyTo{{
				ApplyTo:    match.ApplyTo{Groups: []string{k.Group}, Versions: k.Versions, Kinds: []string{k.Kind}},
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

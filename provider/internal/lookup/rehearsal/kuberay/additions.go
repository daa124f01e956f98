package kuberay

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
)

// tlsContainer is the one container that KubeRay puts before the user's. It leaves it out if they have one of that name.
const tlsContainer = "wait-for-tls-ip-san"

// Pod is one that KubeRay would create. Whoever changes it must copy it first.
type Pod struct {
	*corev1.Pod
	// Added are the containers that the user's template lacks, in the order in which they start.
	Added []Addition
	// Job is the one that makes a submitter's pod.
	Job *batchv1.Job
}

// Addition is a container that KubeRay adds. It goes by its place, since one of the user's may have the same name.
type Addition struct {
	Name  string
	init  bool
	index int
}

func additions(built, written *corev1.PodSpec) (added []Addition) {
	isTLS := func(c corev1.Container) bool { return c.Name == tlsContainer }
	first := 0
	if slices.ContainsFunc(built.InitContainers, isTLS) && !slices.ContainsFunc(written.InitContainers, isTLS) {
		first = 1
	}
	for i, c := range built.InitContainers {
		if i < first || i >= first+len(written.InitContainers) {
			added = append(added, Addition{c.Name, true, i})
		}
	}
	for i, c := range built.Containers {
		if i >= len(written.Containers) {
			added = append(added, Addition{c.Name, false, i})
		}
	}
	return added
}

func (a Addition) list(pod *corev1.Pod) *[]corev1.Container {
	if a.init {
		return &pod.Spec.InitContainers
	}
	return &pod.Spec.Containers
}

// WithOnly returns a copy of the pod that has the user's containers, and of the added ones only those given.
func (p *Pod) WithOnly(kept ...Addition) *corev1.Pod {
	pod := p.DeepCopy()
	for _, added := range slices.Backward(p.Added) {
		if list := added.list(pod); !slices.Contains(kept, added) {
			*list = slices.Delete(*list, added.index, added.index+1)
		}
	}
	return pod
}

// ShiftsInitContainers says that the user's init containers have other indexes than in the manifest.
func (p *Pod) ShiftsInitContainers() bool {
	return slices.Contains(p.Added, Addition{tlsContainer, true, 0})
}

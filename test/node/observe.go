//go:build linux

package node

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	"github.com/ray-project/kuberay/ray-operator/controllers/ray/utils"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/cases"
)

// Observe waits until the pods of a namespace's one workload have shown what becomes of
// them, and returns that by role. It never concludes from the passing of time: a pod that
// does not exist needs an event, a status or a line in the operator's log that says why.
// A role is left out if an earlier failure keeps KubeRay from getting to it.
func (c *Cluster) Observe(t *testing.T, namespace string) (fates map[cases.Role]cases.Fate) {
	t.Helper()
	c.Await(t, "the pods in "+namespace, func(ctx context.Context) error {
		var s scene
		for _, list := range []client.ObjectList{&s.clusters, &s.jobs, &s.pods, &s.events} {
			if err := c.watched.List(ctx, list, client.InNamespace(namespace)); err != nil {
				return err
			}
		}
		var err error
		fates, err = s.fates()
		if err == nil || len(s.pods.Items) > 0 {
			return err
		}
		// The operator tells only its log of these two.
		switch {
		case c.operatorLogged(namespace, "managed by a custom controller"):
			fates = map[cases.Role]cases.Fate{cases.Head: cases.Unwanted}
		case c.operatorLogged(namespace, "cannot set blockOwnerDeletion"):
			fates = map[cases.Role]cases.Fate{cases.Head: cases.NoFinalizer}
		default:
			return fmt.Errorf("%w; events: %v", err, s.warnings())
		}
		return nil
	})
	return fates
}

// scene is a namespace at one moment.
type scene struct {
	clusters rayv1.RayClusterList
	jobs     rayv1.RayJobList
	pods     corev1.PodList
	events   corev1.EventList
}

func (s *scene) fates() (map[cases.Role]cases.Fate, error) {
	refused := refusals(s.events.Items)
	if fate, ok := refused[cases.Head]; ok {
		return map[cases.Role]cases.Fate{cases.Head: fate}, nil
	}
	cluster, job := s.workload()
	if cluster == nil {
		return nil, errors.New("there is no RayCluster")
	}
	fates := map[cases.Role]cases.Fate{}
	settle := func(role cases.Role, wanted int32, belongs func(labels map[string]string) bool) (err error) {
		fates[role] = refused[role]
		if fates[role] == "" {
			fates[role], err = s.fateOf(role, wanted, belongs)
		}
		return err
	}
	inCluster := func(role cases.Role) func(map[string]string) bool {
		return func(labels map[string]string) bool {
			return labels[utils.RayClusterLabelKey] == cluster.Name && labels[utils.RayNodeTypeLabelKey] == string(role)
		}
	}
	if err := settle(cases.Head, 1, inCluster(cases.Head)); err != nil {
		return nil, err
	}
	if len(cluster.Spec.WorkerGroupSpecs) > 0 {
		if err := settle(cases.Worker, utils.CalculateDesiredReplicas(cluster), inCluster(cases.Worker)); err != nil {
			return nil, err
		}
	}
	if !(cases.Case{Pods: fates}).Starts() {
		return fates, nil
	}
	// The operator calls a cluster ready once it has every pod that it wants.
	if cluster.Status.State != rayv1.Ready { //nolint:staticcheck // The RayJob controller goes by this field too.
		return nil, errors.New("the operator does not call the cluster ready")
	}
	switch {
	case job == nil:
		return fates, nil
	case job.Spec.SubmissionMode == rayv1.K8sJobMode:
		return fates, settle(cases.Submitter, 1, func(labels map[string]string) bool { return labels[batchv1.JobNameLabel] == job.Name })
	case job.Status.JobDeploymentStatus == rayv1.JobDeploymentStatusRunning, job.Status.JobDeploymentStatus == rayv1.JobDeploymentStatusWaiting:
		return fates, nil // past the point where a submitter is made
	default:
		return nil, fmt.Errorf("the RayJob is %q", job.Status.JobDeploymentStatus)
	}
}

// workload returns the first RayJob, as a RayCronJob goes on making more, and its cluster.
func (s *scene) workload() (cluster *rayv1.RayCluster, job *rayv1.RayJob) {
	if len(s.jobs.Items) > 0 {
		job = new(slices.MinFunc(s.jobs.Items, func(a, b rayv1.RayJob) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) }))
	}
	for _, candidate := range s.clusters.Items {
		if job == nil || job.Status.RayClusterName == candidate.Name {
			return &candidate, job
		}
	}
	return nil, job
}

// fateOf is the first failure among a role's pods, or Runs once all that are wanted do.
func (s *scene) fateOf(role cases.Role, wanted int32, belongs func(labels map[string]string) bool) (cases.Fate, error) {
	var running int32
	var unsettled error
	for _, pod := range s.pods.Items {
		if !belongs(pod.Labels) || pod.DeletionTimestamp != nil {
			continue
		}
		switch fate, err := podFate(&pod); {
		case err != nil:
			unsettled = err
		case fate.Fails():
			return fate, nil
		default:
			running++
		}
	}
	switch {
	case unsettled != nil:
		return "", unsettled
	case running < wanted:
		return "", fmt.Errorf("%d of %d %s pods exist; events: %v", running, wanted, role, s.warnings())
	case running == 0:
		return cases.Unwanted, nil
	default:
		return cases.Runs, nil
	}
}

func (s *scene) warnings() (messages []string) {
	for _, event := range s.events.Items {
		if event.Type == corev1.EventTypeWarning {
			messages = append(messages, event.Reason+": "+event.Message)
		}
	}
	return messages
}

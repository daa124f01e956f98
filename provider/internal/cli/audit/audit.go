// Package audit judges the Ray objects that a cluster holds.
package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"

	"github.com/raygate/raygate/provider/internal/cli/judge"
	"github.com/raygate/raygate/provider/internal/cli/report"
	"github.com/raygate/raygate/provider/internal/kinds"
)

// pageSize bounds memory: only one page of objects is held at a time.
const pageSize = 250

type run struct {
	judge    *judge.Judge
	workers  *judge.Workers
	subjects []*report.Subject
	notes    []string
}

// Cluster is where the objects are listed.
type Cluster struct {
	Client    dynamic.Interface
	Discovery discovery.ServerResourcesInterface
}

// Serves asks discovery, since a list is refused for want of rights before its kind is looked up.
func (c Cluster) Serves(kind kinds.Kind) (bool, error) {
	served, err := c.Discovery.ServerResourcesForGroupVersion(kind.GroupVersionResource().GroupVersion().String())
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	return err == nil && slices.ContainsFunc(served.APIResources, func(r metav1.APIResource) bool { return r.Name == kind.Resource }), err
}

// Run judges the objects in a namespace, or with "" in all. A kind that the user may
// not list is reported, and the others are still judged.
func Run(ctx context.Context, j *judge.Judge, cluster Cluster, namespace string) (*report.Report, error) {
	r := run{judge: j, workers: judge.NewWorkers()}
	served := false
	var failure error
	for _, kind := range j.Kinds {
		exists, err := cluster.Serves(kind)
		if exists {
			served = true
			err = r.list(ctx, cluster.Client, kind, namespace)
		}
		if err != nil {
			failure = fmt.Errorf("listing %s: %w", kind.Resource, err)
			break
		}
	}
	if err := r.workers.Wait(); err != nil || failure != nil {
		return nil, errors.Join(failure, err)
	}
	result := &report.Report{Notes: append(j.Notes(), r.notes...)}
	for _, subject := range r.subjects {
		result.Subjects = append(result.Subjects, *subject)
	}
	switch {
	case !served:
		result.Notes = append(result.Notes, "The cluster serves none of the kinds of ray.io/v1. Is KubeRay installed?")
	case len(r.subjects) == 0 && namespace != "":
		result.Notes = append(result.Notes, fmt.Sprintf("Only namespace %q was searched. -A searches all.", namespace))
	}
	return result, nil
}

func (r *run) list(ctx context.Context, client dynamic.Interface, kind kinds.Kind, namespace string) error {
	objects := client.Resource(kind.GroupVersionResource()).Namespace(namespace)
	_, err := EachPage(ctx, objects, r.judge.Progress, func(object *unstructured.Unstructured) { r.add(ctx, object) })
	switch {
	case !apierrors.IsForbidden(err):
		return err
	case !kind.IsKubeRays() && !r.judge.WasAskedFor(kind):
		// Rights to the Ray kinds are enough for an audit that names no other.
		r.notes = append(r.notes, fmt.Sprintf("Not checked: %s, which you may not list.", kind.Resource))
	default:
		subject := &report.Subject{Kind: kind.Name, Namespace: namespace, Unjudged: true}
		subject.Add(report.Finding{
			Severity: report.Error, Code: report.ListFailed,
			Message: fmt.Sprintf("%s: %v. Ask for that right, or name a namespace with -n.", report.ListFailed, err),
		})
		r.subjects = append(r.subjects, subject)
	}
	return nil
}

func (r *run) add(ctx context.Context, object *unstructured.Unstructured) {
	subject := &report.Subject{Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: object.GetName()}
	r.subjects = append(r.subjects, subject)
	r.workers.Go(func() error {
		// No rule reads it, and it is often half of the object.
		object.SetManagedFields(nil)
		var outcome judge.Outcome
		outcome.Findings, outcome.Err = r.judge.Audit(ctx, object)
		for _, finding := range outcome.Reported(subject) {
			finding.Repairable = false // Only files can be.
			subject.Add(finding)
		}
		r.judge.Regrade(subject)
		r.judge.Progress.Step()
		return context.Cause(ctx)
	})
}

// EachPage visits every object, and returns the resource version of the listing.
func EachPage(ctx context.Context, client dynamic.ResourceInterface, progress *report.Progress, visit func(*unstructured.Unstructured)) (string, error) {
	options := metav1.ListOptions{Limit: pageSize}
	expected := 0
	for {
		page, err := client.List(ctx, options)
		// A long audit outlives its snapshot, and is then offered a way on in a newer one.
		var status *apierrors.StatusError
		if apierrors.IsResourceExpired(err) && errors.As(err, &status) && status.ErrStatus.Continue != "" && status.ErrStatus.Continue != options.Continue {
			options.Continue = status.ErrStatus.Continue
			continue
		}
		if err != nil {
			return "", err
		}
		remaining := 0
		if count := page.GetRemainingItemCount(); count != nil {
			remaining = int(*count)
		}
		progress.Expect(len(page.Items) + remaining - expected)
		expected = remaining
		for i := range page.Items {
			visit(&page.Items[i])
		}
		if options.Continue = page.GetContinue(); options.Continue == "" {
			return page.GetResourceVersion(), nil
		}
	}
}

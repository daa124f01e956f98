package explain

import (
	"fmt"
	"strings"
	"testing"

	"github.com/raygate/raygate/provider/internal/engine"
	lt "github.com/raygate/raygate/provider/internal/lookup/lookuptest"
)

func nightly(schedule string) string {
	return ray("RayCronJob", "nightly", fmt.Sprintf("{schedule: %q, jobTemplate: {spec: {rayClusterSpec: %s}}}", schedule, clusterSpec), "")
}

// nightlyJob's name gives its place among the jobs, which are all of one age.
func nightlyJob(number int, labels, spec, status string) string {
	return object("ray.io/v1", "RayJob", fmt.Sprintf("job-%03d", number), "ray.io/cronjob-name: nightly, "+labels,
		"spec: {"+spec+"rayClusterSpec: "+clusterSpec+"}, status: {"+status+"}")
}

func TestNoJobOfARayCronJobHidesAStuckOne(t *testing.T) {
	const starting = "rayClusterName: train, jobDeploymentStatus: Initializing"
	s := newStage(t)
	for name, c := range map[string]struct {
		jobs, stuck          int
		labels, spec, status string
	}{
		"one among a few":          {jobs: 9, stuck: 4, status: starting},
		"the newest of very many":  {jobs: 60, stuck: 59, status: starting},
		"one amid a long queue":    {jobs: 60, stuck: 30, labels: "kueue.x-k8s.io/queue-name: team", spec: "suspend: true, ", status: starting},
		"one that Ray has started": {jobs: 1, status: "rayClusterName: train, jobStatus: RUNNING, rayClusterStatus: {desiredWorkerReplicas: 2}"},
	} {
		objects := []string{nightly("@every 24h"), ray("RayCluster", "train", clusterSpec, ""), pod("head", running), pod("worker-a", waiting("ErrImagePull", "no"))}
		for i := range c.jobs {
			job := nightlyJob(i, c.labels, c.spec, "")
			if i == c.stuck {
				job = nightlyJob(i, "", "", c.status)
			}
			objects = append(objects, job)
		}
		explanation := s.explain(t, objects...)
		if codes := strings.Join(observedCodes(explanation.Causes), ", "); !strings.Contains(codes, "error pull-failed") || len(explanation.Objects) > 25 {
			t.Errorf("%s: found %q in %d objects", name, codes, len(explanation.Objects))
		}
	}
}

func TestAuditReportsTheStuckWorkerOfARunningCronJobOnce(t *testing.T) {
	const owner = "ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: job-000, controller: true}], labels:"
	objects := []string{
		nightly("@every 24h"),
		nightlyJob(0, "", "", "rayClusterName: train, jobStatus: RUNNING, rayClusterStatus: {desiredWorkerReplicas: 2}"),
		strings.Replace(ray("RayCluster", "train", clusterSpec, "{state: ready, desiredWorkerReplicas: 2}"), "labels:", owner, 1),
	}
	s, stuck := newStage(t), waiting("ErrImagePull", "no")
	s.state.Become("---\n" + strings.Join(append(objects, pod("head", running), pod("worker-a", stuck), pod("worker-b", stuck)), "\n---\n"))
	var codes []string
	for _, text := range objects {
		findings, err := s.engine.Review(t.Context(), engine.Request{Object: decode(t, text), Audit: true})
		if err != nil {
			t.Fatal(err)
		}
		codes = append(codes, observedCodes(findings)...)
	}
	lt.Equal(t, "what was seen", []string{"error pull-failed"}, codes)
}

func TestARejectionIsExplainedAfterItsEventHasExpired(t *testing.T) {
	s := newStage(t)
	for _, rejected := range []string{nightly("every night"), ray("RayCluster", "train", withFields(clusterSpec, "gcsFaultToleranceOptions: {}, "), "")} {
		lt.Equal(t, rejected, []string{"error spec-rejected"}, observedCodes(s.explain(t, rejected).Causes))
	}
}

func TestOnlyTheJobOfARayCronJobThatHasAnErrorReadsItsAnnotation(t *testing.T) {
	cronJob := strings.Replace(nightly("@daily"), "labels:", "annotations: {raygate.io/ignore: image-invalid}, labels:", 1)
	for name, want := range map[string]string{image: "0 reads, []", "Not An Image": "1 reads, [warning]"} {
		s := newStage(t)
		s.state.Become(cronJob)
		findings, err := s.engine.Review(t.Context(), engine.Request{Object: decode(t, strings.ReplaceAll(nightlyJob(0, "", "", ""), image, name))})
		if err != nil {
			t.Fatal(err)
		}
		var severities []engine.Severity
		for _, found := range findings {
			if found.Code == "image-invalid" {
				severities = append(severities, found.Severity)
			}
		}
		lt.Equal(t, name, want, fmt.Sprint(s.state.TakeCalls()["get RayCronJob"], " reads, ", severities))
	}
}

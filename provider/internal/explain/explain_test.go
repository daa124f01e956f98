package explain

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/raygate/raygate/provider/internal/engine"
	"github.com/raygate/raygate/provider/internal/facts"
	lt "github.com/raygate/raygate/provider/internal/lookup/lookuptest"
)

const (
	head   = "spec.headGroupSpec.template.spec"
	worker = "spec.workerGroupSpecs[0].template.spec"
)

func TestCauses(t *testing.T) {
	cluster, up := ray("RayCluster", "train", clusterSpec, ""), pod("head", running)
	workers := func(status string) []string { return []string{pod("worker-a", status), pod("worker-b", status)} }
	with := func(headStatus, workerStatus string, more ...string) []string {
		return slices.Concat([]string{cluster, pod("head", headStatus)}, workers(workerStatus), more)
	}
	starting, fresh := waiting("ContainerCreating", ""), event("Pod/head", "Normal/Scheduled", 3*time.Minute, "")
	backOff := waiting("ImagePullBackOff", `Back-off pulling image "`+image+`"`)
	noSecret := `MountVolume.SetUp failed for volume "ca" : secret "ca" not found`
	job := ray("RayJob", "job", "{rayClusterSpec: "+clusterSpec+"}", "{rayClusterName: train, jobDeploymentStatus: Running}")
	cronsJob := strings.Replace(job, "labels: {", "labels: {ray.io/cronjob-name: nightly", 1)
	cronJob := func(schedule string) string {
		return ray("RayCronJob", "nightly", fmt.Sprintf("{schedule: %q, jobTemplate: {spec: {rayClusterSpec: %s}}}", schedule, clusterSpec), "")
	}
	readyCluster := append(workers(running), ray("RayCluster", "train", clusterSpec, readyStatus), up)
	created := func(age time.Duration) string { return event("RayCluster/train", "Normal/CreatedHeadPod", age, "") }
	const ended = "status: &ContainerStateTerminated{ExitCode:1,Signal:0,Reason:Error,Message:hunter2-log}"
	deleted := func(age time.Duration, message string) string {
		return event("RayCluster/train", "Normal/DeletedWorkerPod", age, message)
	}

	s := newStage(t)
	for name, c := range map[string]struct {
		objects []string
		// want holds "code field" for each cause, and says is in the first.
		want []string
		says string
	}{
		"three pods share one pull failure, whose error is in an event": {
			with(backOff, backOff, event("Pod/head", "Warning/Failed", time.Minute, `Failed to pull image "`+image+`": rpc error: code = Unknown desc = 401 Unauthorized`),
				event("Pod/head", "Warning/Failed", time.Second, "Error: ImagePullBackOff")),
			[]string{"pull-failed " + head + ".containers[0].image"}, image + ": 401 Unauthorized. Check the name",
		},
		"workers that give up on a broken head are not the cause": {
			with(crashing("OOMKilled", 137), crashing("Error", 1)), []string{"container-out-of-memory " + head + ".containers[0].resources"}, "Raise its memory limit",
		},
		"workers crash beside a sound head": {
			with(running, crashing("Error", 1)), []string{"container-crashing " + worker + ".containers[0]"}, `(worker group "gpu", and 1 more)`,
		},
		"no node has a GPU": {
			with(running, unschedulable("0/3 nodes are available: 3 Insufficient nvidia.com/gpu. preemption: 0/3 nodes are available")),
			[]string{"pod-unschedulable " + worker + ".containers[0].resources"}, "nvidia.com/gpu. Ask for less",
		},
		"a node is on its way":       {objects: with(unschedulable("0/3 nodes"), starting, event("Pod/head", "Normal/TriggeredScaleUp", time.Minute, ""))},
		"a volume cannot be mounted": {with(starting, starting, fresh, event("Pod/head", "Warning/FailedMount", time.Minute, noSecret)), []string{"mount-failed " + head + ".volumes"}, noSecret},
		"a long pull after a mount that failed once": {
			objects: with(starting, starting, event("Pod/head", "Warning/FailedMount", 19*time.Minute, noSecret), event("Pod/head", "Normal/Pulling", 18*time.Minute, "")),
		},
		"old events about a pod that runs": {objects: with(running, starting, event("Pod/worker-a", "Normal/Scheduled", time.Minute, ""),
			event("Pod/head", "Warning/FailedMount", time.Minute, noSecret), event("RayCluster/train", "Warning/FailedToCreateHeadPod", time.Minute, "exceeded quota"))},
		"a policy repeats a variable's value": {
			[]string{cluster, up, event("RayCluster/train", "Warning/FailedToCreateWorkerPod", 19*time.Minute, "Failed to create worker Pod for the cluster ml/train, denied: TOKEN=hunter2-token")},
			[]string{"pod-refused " + worker}, `worker group "gpu" cannot be created: denied: TOKEN=***.`,
		},
		"a refusal that a later pod has overtaken": {objects: []string{
			cluster, created(time.Minute), event("RayCluster/train", "Warning/FailedToCreateHeadPod", 2*time.Minute, "exceeded quota"),
		}},
		"the head is replaced again and again": {
			with(starting, starting, created(time.Second), created(time.Minute), created(2*time.Minute),
				event("RayCluster/train", "Normal/DeletedHeadPod", time.Second, "status: &ContainerStateTerminated{ExitCode:137,Signal:0,Reason:OOMKilled,Message:hunter2-log}")),
			[]string{"head-recreated " + head}, "exit code 137 (OOMKilled)",
		},
		"workers that end are replaced again and again": {
			[]string{cluster, up, pod("worker-a", starting), deleted(time.Second, ended), deleted(time.Minute, ended), deleted(2*time.Minute, ended), deleted(0, "Deleted pod")},
			[]string{"container-crashing " + worker + ".containers[0]"}, "replaced 3 failed workers",
		},
		"workers that were scaled down did not fail": {objects: []string{
			cluster, up, pod("worker-a", starting), deleted(time.Second, ended), deleted(time.Minute, "Deleted pod"), deleted(2*time.Minute, "Deleted pod"),
		}},
		"a probe's output is not repeated": {objects: with("phase: Running", starting, fresh, event("Pod/head", "Warning/Unhealthy", time.Second, "probe failed: hunter2-log"))},
		"a node evicts the head":           {with("phase: Failed, reason: Evicted, message: low on ephemeral-storage", starting), []string{"pod-evicted " + head}, "ephemeral-storage"},
		"a harmless note on the spec":      {objects: with(starting, starting, fresh, event("RayCluster/train", "Warning/InvalidRayClusterSpec", 0, "RayCluster spec warning: x"))},
		"nothing says why":                 {[]string{cluster}, []string{"workload-stalled spec"}, "Only the KubeRay operator's log can tell"},
		"the default submitter is refused by the registry": {
			append([]string{job, object("batch/v1", "Job", "job", "", "spec: {}"), pod("submitter", waiting("ErrImagePull", "401 Unauthorized"))}, readyCluster...),
			[]string{"pull-failed spec.rayClusterSpec.headGroupSpec.template.spec.containers[0].image"}, "not its secrets",
		},
		"a selected cluster is stuck": {
			append([]string{ray("RayJob", "job", "{clusterSelector: {ray.io/cluster: train}}", "")}, with(backOff, starting)...), []string{"pull-failed spec.clusterSelector"}, "pod head",
		},
		"a service's pending cluster is stuck": {
			append([]string{ray("RayService", "serve", "{rayClusterConfig: "+clusterSpec+"}",
				"{serviceStatus: Running, activeServiceStatus: {rayClusterName: old}, pendingServiceStatus: {rayClusterName: train}}")}, with(backOff, starting)...),
			[]string{"pull-failed spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image"}, "pod head",
		},
		"a RayCronJob's job is stuck": {
			append([]string{cronJob("@every 24h"), cronsJob}, with(backOff, starting)...),
			[]string{"pull-failed spec.jobTemplate.spec.rayClusterSpec.headGroupSpec.template.spec.containers[0].image"}, "pod head",
		},
		"the job of a RayCronJob from before KubeRay 1.8 is stuck": {
			append([]string{ray("RayCronJob", "nightly", "{jobTemplate: {rayClusterSpec: "+clusterSpec+"}}", ""), cronsJob}, with(backOff, starting)...),
			[]string{"pull-failed spec.jobTemplate.rayClusterSpec.headGroupSpec.template.spec.containers[0].image"}, "pod head",
		},
		"a RayCronJob between runs": {objects: []string{cronJob("@every 24h")}},
		"a RayCronJob's run is overdue": {
			[]string{cronJob("* * * * *")}, []string{"workload-stalled spec"}, "the RayJob that is due has been missing",
		},
		"a policy refuses a RayCronJob's job": {
			[]string{cronJob("* * * * *"), event("RayCronJob/nightly", "Warning/FailedToCreateRayJob", time.Minute, "Failed to create RayJob ml/nightly-1: denied: TOKEN=hunter2-token")},
			[]string{"pod-refused spec"}, "the RayJob that is due cannot be created: denied: TOKEN=***.",
		},
		"Kueue holds a RayCronJob's job back": {
			[]string{
				cronJob("@every 24h"),
				object("ray.io/v1", "RayJob", "job", "ray.io/cronjob-name: nightly, kueue.x-k8s.io/queue-name: team", "spec: {suspend: true, rayClusterSpec: "+clusterSpec+"}"),
			},
			[]string{"workload-queued spec"}, `RayJob job waits for Kueue to admit it from queue "team".`,
		},
		"two worker groups are refused": {
			[]string{ray("RayCluster", "train", clusterSpec, `{conditions: [{type: ReplicaFailure, status: "True", reason: FailedCreateWorkerPod, lastTransitionTime: "`+ago(time.Minute)+`",
				message: "FailedCreateWorkerPod\ndenied\nFailedCreateWorkerPod\nexceeded quota"}]}`), up},
			[]string{"pod-refused " + worker}, `worker group "gpu" cannot be created: denied. [`,
		},
		"a job that has failed is explained": {
			append([]string{strings.Replace(job, "Running", "Failed", 1)}, with(backOff, starting)...),
			[]string{"pull-failed spec.rayClusterSpec.headGroupSpec.template.spec.containers[0].image"}, "pod head",
		},
		"a cluster that is ready and has an owner is explained": {
			[]string{strings.Replace(ray("RayCluster", "train", clusterSpec, readyStatus), "labels:",
				"ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: job, controller: true}], labels:", 1), up, pod("worker-a", crashing("Error", 1))},
			[]string{"container-crashing " + worker + ".containers[0]"}, "pod worker-a",
		},
		"a reason that raygate has never met": {with(waiting("PostStartHookError", "hunter2-log"), starting), []string{"container-misconfigured " + head + ".containers[0]"}, "PostStartHookError"},
		"Kueue holds a job back": {
			[]string{
				object("ray.io/v1", "RayJob", "my-job", "kueue.x-k8s.io/queue-name: team", "spec: {suspend: true, rayClusterSpec: "+clusterSpec+"}"),
				event("Workload/rayjob-my-job-1a2b3", "Warning/Pending", time.Minute, "insufficient quota for cpu"),
			},
			[]string{"workload-queued metadata.labels"}, `queue "team". Kueue says: insufficient quota for cpu.`,
		},
		"its author suspended it": {objects: []string{ray("RayJob", "job", "{suspend: true, rayClusterSpec: "+clusterSpec+"}", "")}},
		"a prediction explains what is seen": {
			[]string{strings.Replace(cluster, "spec: {containers", "spec: {serviceAccountName: gone, containers", 1),
				event("RayCluster/train", "Warning/FailedToCreateHeadPod", 0, `serviceaccount "gone" not found`)},
			[]string{"account-missing " + head + ".serviceAccountName"}, "Seen: the head pod cannot be created.",
		},
	} {
		t.Run(name, func(t *testing.T) {
			explanation := s.explain(t, c.objects...)
			var got []string
			for _, cause := range explanation.Causes {
				got = append(got, cause.Code+" "+cause.Field)
			}
			lt.Equal(t, "the causes", c.want, got)
			if len(got) > 0 && !strings.Contains(explanation.Causes[0].Message, c.says) {
				t.Errorf("%q is missing from %q", c.says, explanation.Causes[0].Message)
			}
			if want := len(c.want) > 0 && !strings.HasPrefix(c.want[0], "workload-queued"); explanation.IsStuck() != want {
				t.Errorf("stuck: %t", !want)
			}
			if answer, err := json.Marshal(explanation.Progress); err != nil || strings.Contains(string(answer), "hunter2") {
				t.Errorf("the answer holds a log or a value: %s, %v", answer, err)
			}
		})
	}
}

func TestObjectsAreListedFromTheTopDown(t *testing.T) {
	explanation := newStage(t).explain(t,
		ray("RayJob", "job", "{rayClusterSpec: "+clusterSpec+"}", "{rayClusterName: train, jobDeploymentStatus: Initializing}"),
		ray("RayCluster", "train", clusterSpec, ""), pod("head", running), pod("worker-a", crashing("Error", 1)), pod("worker-b", crashing("Error", 1)),
		object("batch/v1", "Job", "job", "", "spec: {}"))
	var got []string
	for _, o := range explanation.Objects {
		line := fmt.Sprintf("%d %s %s: %s, %d min", o.Depth, o.Kind, o.Name, o.Status, o.Age/60)
		if o.Pod != nil {
			line += fmt.Sprintf(", %d of %s", max(o.Pod.Count, 1), o.Pod.Role)
		}
		for _, missing := range o.Missing {
			line += ", no " + string(missing.Role)
		}
		got = append(got, line)
	}
	lt.Equal(t, "the objects", []string{
		"0 RayJob job: Initializing, 20 min",
		"1 RayCluster train: not ready, 20 min",
		"2 Pod head: Running, 20 min, 1 of head",
		"2 Pod worker-a: CrashLoopBackOff, 20 min, 2 of worker",
		"1 Job job: active, 20 min, no submitter",
	}, got)
}

func TestWaitOutlastsAPassingCause(t *testing.T) {
	stuck := Explanation{Progress: facts.Progress{Objects: []facts.Observed{{Stage: facts.StageStarting}}}, Causes: []engine.Finding{{Code: "x", Severity: engine.Error}}}
	runs := Explanation{Progress: facts.Progress{Objects: []facts.Observed{{Stage: facts.StageRunning}}}}
	for lasts, want := range map[time.Duration]bool{Patience / 2: false, 2 * Patience: true} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			last, timedOut, err := Wait(t.Context(), time.Hour, func(context.Context) (Explanation, error) {
				if time.Since(began) < lasts {
					return stuck, nil
				}
				return runs, nil
			})
			if err != nil || timedOut || last.IsStuck() != want {
				t.Errorf("a cause that lasts %s: stuck %t, timed out %t, %v", lasts, last.IsStuck(), timedOut, err)
			}
		})
	}
}

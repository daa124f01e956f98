//go:build linux

package node

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/raygate/raygate/test/cases"
)

// symptom is how a component words one fate.
type symptom struct {
	pattern *regexp.Regexp
	fate    cases.Fate
}

// pullSymptoms are in the kubelet's and containerd's words. Order matters: a missing platform
// also says "not found", and "not found" with one login outweighs a refusal of another.
var pullSymptoms = []symptom{
	{regexp.MustCompile(`InvalidImageName`), cases.InvalidName},
	{regexp.MustCompile(`unable to parse auth field|illegal base64|cannot unmarshal`), cases.BadSecret},
	{regexp.MustCompile(`no match for platform`), cases.NoPlatform},
	{regexp.MustCompile(`failed to resolve (reference|image).*: not found`), cases.NotFound},
	{regexp.MustCompile(`failed to copy: .*not found`), cases.Incomplete},
	{regexp.MustCompile(`no longer supported|unknown image config media type|no command specified|not found: image`), cases.NoImage},
	{regexp.MustCompile(`401 Unauthorized|pull access denied|authorization failed`), cases.Refused},
}

// refusalSymptoms are in the API server's words, as the operator and the Job controller report them.
var refusalSymptoms = []symptom{
	{regexp.MustCompile(`cannot set blockOwnerDeletion`), cases.NoFinalizer},
	{regexp.MustCompile(`serviceaccount "[^"]+" not found|AutoscalerServiceAccountNotFound`), cases.NoAccount},
	{regexp.MustCompile(`does not reference that imagePullSecret`), cases.NotMountable},
	{regexp.MustCompile(`is invalid: .*\.image: `), cases.InvalidPod},
}

func diagnose(symptoms []symptom, text string) (cases.Fate, bool) {
	for _, s := range symptoms {
		if s.pattern.MatchString(text) {
			return s.fate, true
		}
	}
	return "", false
}

// podFate returns an error for as long as the pod has neither failed nor started in full.
func podFate(pod *corev1.Pod) (cases.Fate, error) {
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		// containerd 2 pulls an artifact, and then finds no program in it.
		if ended := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated); ended != nil && strings.Contains(ended.Message, "stat /bin/bash") {
			return cases.NoImage, nil
		}
		if ended := status.State.Terminated; status.RestartCount > 0 || ended != nil && ended.ExitCode != 0 {
			return cases.Crashes, nil
		}
		if waiting := status.State.Waiting; waiting != nil {
			if fate, ok := diagnose(pullSymptoms, waiting.Reason+": "+waiting.Message); ok {
				return fate, nil
			}
		}
	}
	for _, container := range pod.Spec.Containers {
		// A container that cannot execute its program also shows as running, for a moment.
		log, _ := os.ReadFile(fmt.Sprintf("/var/log/pods/%s_%s_%s/%s/0.log", pod.Namespace, pod.Name, pod.UID, container.Name))
		if pod.Status.Phase != corev1.PodRunning || !strings.Contains(string(log), startedLine) {
			return "", fmt.Errorf("container %s of pod %s has not started: %s", container.Name, pod.Name, &pod.Status)
		}
	}
	return cases.Runs, nil
}

// refusals reads from events which roles' pods could not be created.
func refusals(events []corev1.Event) map[cases.Role]cases.Fate {
	refused := map[cases.Role]cases.Fate{}
	for _, event := range events {
		fate, ok := diagnose(refusalSymptoms, event.Reason+": "+event.Message)
		switch {
		case !ok:
		case event.Reason == "FailedToCreateWorkerPod":
			refused[cases.Worker] = fate
		case event.Reason == "FailedToCreateRayJobSubmitter" || event.InvolvedObject.Kind == "Job":
			refused[cases.Submitter] = fate
		default:
			refused[cases.Head] = fate
		}
	}
	return refused
}

package progress

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/redact"
)

const deletedHead = "DeletedHeadPod"

var (
	// ownWords are the reasons whose messages come from the control plane or the kubelet. Others may hold a
	// container's log or the output of a probe or hook.
	ownWords = regexp.MustCompile(`^(FailedToCreate\w+|FailedCreate\w*|Invalid\w+|ValidationFailed|\w+NotFound|Unschedulable|` +
		`Failed(Mount|AttachVolume|MapVolume)|ErrImage\w+|Image\w+|RegistryUnavailable|SignatureValidationFailed|CreateContainerConfigError)$`)
	// The runtime quotes commands and variables after it has filled in Secrets.
	runtimeWords = regexp.MustCompile(`^(CreateContainerError|RunContainerError|StartError)$`)
	quoted       = regexp.MustCompile(`"(?:[^"\\]|\\.)+"`)
	// KubeRay prints a deleted head's whole state, which ends with the container's last words.
	exitOfHead = regexp.MustCompile(`ExitCode:(?P<code>\d+),Signal:\d+,Reason:(?P<reason>\w*)`)
)

// quotable returns as much of a message as may be repeated to whoever can see the workload.
func quotable(reason, message string) string {
	switch {
	case ownWords.MatchString(reason), reason == "Failed" && strings.HasPrefix(message, "Failed to pull image"):
		return redact.Clip(message)
	case runtimeWords.MatchString(reason):
		for _, text := range quoted.FindAllString(message, -1) {
			message = strings.ReplaceAll(message, text[1:len(text)-1], redact.Hidden)
		}
		return redact.Clip(message)
	case reason == deletedHead:
		return exitOfHead.FindString(message)
	}
	return ""
}

// exitOf reads the message of a DeletedHeadPod event. It is nil if the head's container had not ended.
func exitOf(message string) *facts.Exit {
	match := exitOfHead.FindStringSubmatch(message)
	if match == nil {
		return nil
	}
	code, _ := strconv.Atoi(match[exitOfHead.SubexpIndex("code")]) // It is an int32's digits.
	return &facts.Exit{Code: code, Reason: match[exitOfHead.SubexpIndex("reason")]}
}

func (w *walk) noteJobLiterals(spec *rayv1.RayJobSpec) {
	w.noteClusterLiterals(spec.RayClusterSpec)
	if template := spec.SubmitterPodTemplate; template != nil {
		w.noteLiterals(&template.Spec)
	}
}

func (w *walk) noteClusterLiterals(spec *rayv1.RayClusterSpec) {
	if spec == nil {
		return
	}
	w.noteLiterals(&spec.HeadGroupSpec.Template.Spec)
	for i := range spec.WorkerGroupSpecs {
		w.noteLiterals(&spec.WorkerGroupSpecs[i].Template.Spec)
	}
	if options := spec.AutoscalerOptions; options != nil {
		w.noteLiterals(&corev1.PodSpec{Containers: []corev1.Container{{Env: options.Env}}})
	}
}

func (w *walk) noteLiterals(spec *corev1.PodSpec) {
	for _, container := range slices.Concat(spec.InitContainers, spec.Containers) {
		for _, variable := range container.Env {
			w.literals = append(w.literals, variable.Value)
		}
	}
}

// hideLiterals blanks the variables' values, which an admission policy's refusal may repeat.
func hideLiterals(objects []facts.Observed, literals []string) {
	hide := redact.Hider(literals)
	for _, object := range objects {
		for _, events := range [][]facts.Event{object.Conditions, object.Events} {
			for i := range events {
				events[i].Message = hide(events[i].Message)
			}
		}
		if object.Pod != nil {
			for i := range object.Pod.Containers {
				object.Pod.Containers[i].Message = hide(object.Pod.Containers[i].Message)
			}
		}
	}
}

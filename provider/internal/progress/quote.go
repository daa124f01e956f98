package progress

import (
	"regexp"
	"slices"
	"strings"

	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/raygate/raygate/provider/internal/facts"
)

const (
	maxMessage = 2000
	hidden     = "***"
	// A shorter value, such as "true" or "1", is too common to tell from the words around it.
	minLiteral = 6
)

var (
	// ownWords are the reasons whose messages come from the control plane or the kubelet. Others may hold a
	// container's log or the output of a probe or hook.
	ownWords = regexp.MustCompile(`^(FailedToCreate\w+|FailedCreate\w*|Invalid\w+|ValidationFailed|\w+NotFound|Unschedulable|` +
		`Failed(Mount|AttachVolume|MapVolume)|ErrImage\w+|Image\w+|RegistryUnavailable|SignatureValidationFailed|CreateContainerConfigError)$`)
	// The runtime quotes commands and variables after it has filled in Secrets.
	runtimeWords = regexp.MustCompile(`^(CreateContainerError|RunContainerError|StartError)$`)
	quoted       = regexp.MustCompile(`"(?:[^"\\]|\\.)+"`)
	// KubeRay prints a deleted head's whole state, which ends with the container's last words.
	exitOfHead = regexp.MustCompile(`ExitCode:\d+,Signal:\d+,Reason:\w*`)
)

// quotable returns as much of a message as may be repeated to whoever can see the workload.
func quotable(reason, message string) string {
	switch {
	case ownWords.MatchString(reason), reason == "Failed" && strings.HasPrefix(message, "Failed to pull image"):
		return clip(message)
	case runtimeWords.MatchString(reason):
		for _, text := range quoted.FindAllString(message, -1) {
			message = strings.ReplaceAll(message, text[1:len(text)-1], hidden)
		}
		return clip(message)
	case reason == "DeletedHeadPod":
		return exitOfHead.FindString(message)
	}
	return ""
}

// clip cuts at a space, so that no part of a value is left that hideLiterals would not know.
func clip(message string) string {
	if len(message) <= maxMessage {
		return message
	}
	return message[:max(strings.LastIndex(message[:maxMessage], " "), 0)] + "..."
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
			if len(variable.Value) >= minLiteral {
				w.literals = append(w.literals, variable.Value)
			}
		}
	}
}

// hideLiterals blanks the variables' values, which an admission policy's refusal may repeat.
func hideLiterals(objects []facts.Observed, literals []string) {
	// The longest first, in case one value starts with another.
	slices.SortFunc(literals, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, literal := range literals {
		pairs = append(pairs, literal, hidden)
	}
	hide := strings.NewReplacer(pairs...).Replace
	for _, object := range objects {
		for _, remarks := range [][]facts.Remark{object.Conditions, object.Events} {
			for i := range remarks {
				remarks[i].Message = hide(remarks[i].Message)
			}
		}
		if object.Pod != nil {
			for i := range object.Pod.Containers {
				object.Pod.Containers[i].Message = hide(object.Pod.Containers[i].Message)
			}
		}
	}
}

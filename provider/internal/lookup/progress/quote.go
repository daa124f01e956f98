package progress

import (
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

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
	quoted       = regexp.MustCompile(`"(?:[^"\\]|\\.)+"|\x60[^\x60]+\x60`)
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

// noteLiterals remembers an object's free text.
func (w *walk) noteLiterals(object any) {
	fields, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(object) // It was decoded from JSON.
	w.literals = append(w.literals, redact.In(fields)...)
}

// hideLiterals blanks the free text, which an admission policy's refusal may repeat.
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

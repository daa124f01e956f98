package facts

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
)

// Rehearsal says what KubeRay makes of a Ray object, and the API server of its pods.
type Rehearsal struct {
	// State is present, or unknown if the object could not be validated, or its pods could not be built.
	State Presence `json:"state"`
	// Detail says why the state is unknown.
	Detail string `json:"detail,omitempty"`
	// Rejection is why KubeRay starts nothing. No pod is tried then.
	Rejection string `json:"rejection,omitempty"`
	// Pods are the head, a pod of each worker group in order, and the submitter. There are none unless dry runs are on and asked for.
	Pods []RehearsedPod `json:"pods,omitempty"`
	// Late says that time ran out on a dry run, so a Pod webhook may change, unseen, a pod that has no result.
	// No other failure sets it.
	Late bool `json:"late,omitempty"`
	// PendingObject is an object in the files that would change what the cluster refuses.
	PendingObject ObjectName `json:"pendingObject,omitzero"`
	// Pending is the same in words.
	Pending string `json:"pending,omitempty"`
}

// ObjectName names an object of any kind.
type ObjectName struct {
	// Kind is such as "LimitRange".
	Kind string `json:"kind"`
	// Name is without the namespace.
	Name string `json:"name"`
}

// String is for people, as in `LimitRange "team"`. It is empty for the zero value.
func (o ObjectName) String() string {
	if o == (ObjectName{}) {
		return ""
	}
	return fmt.Sprintf("%s %q", o.Kind, o.Name)
}

// DryRunOutcome is how a pod's dry run ended.
type DryRunOutcome string

// Outcomes of a dry run.
const (
	DryRunPassed  DryRunOutcome = "passed"
	DryRunRefused DryRunOutcome = "refused"
	// DryRunSkipped: it cannot be made here, for want of a right, the namespace or a selected cluster.
	DryRunSkipped DryRunOutcome = "skipped"
	DryRunUnknown DryRunOutcome = "unknown"
)

// RehearsedPod is the result of one dry run.
type RehearsedPod struct {
	// Outcome says whether the API server would accept the pod.
	Outcome DryRunOutcome `json:"outcome"`
	// Detail is the API server's refusal, or why there is no result.
	Detail string `json:"detail,omitempty"`
	// AtFault are the containers that KubeRay adds and that are refused, if the pod passes without them.
	AtFault []string `json:"atFault,omitempty"`
	// Assumed says that the refusal rests on a setting of the operator that could not be seen.
	Assumed bool `json:"assumed,omitempty"`
	// DependsOnUser says why the same pod may be admitted when its real creator asks.
	DependsOnUser UserDependence `json:"dependsOnUser,omitempty"`
	// StandIn says that the pod's account does not exist yet, so it was tried as "default".
	StandIn bool `json:"standIn,omitempty"`
	// Unowned says that a webhook looked for the pod's owner, so it was tried without one.
	Unowned bool `json:"unowned,omitempty"`
	// Containers are all that the pod ends up with, if admission changed an image, a pull policy, a secret or a user.
	Containers []FinalContainer `json:"containers,omitempty"`
	// Tolerations are those that admission added, other than for Kubernetes' own node.kubernetes.io taints.
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
}

// UserDependence is a reason why a refusal may depend on who asks.
type UserDependence string

// The reasons.
const (
	// UserPicksSCC: on OpenShift, the SCCs that the user may use set the fields that Pod Security judges.
	UserPicksSCC UserDependence = "scc"
	// UserPicksWebhook: a mutating Pod webhook has a condition that names the creator.
	UserPicksWebhook UserDependence = "webhook"
	// UserExempt: the operator has created a pod that Pod Security refuses from others.
	UserExempt UserDependence = "exempt"
)

// FinalContainer is a container of an admitted pod, or with a name such as "volume/models" an image volume.
type FinalContainer struct {
	// Name is the container's, or "volume/NAME" for an image volume.
	Name string `json:"name"`
	// Image is as the admitted pod has it.
	Image string `json:"image"`
	// Policy is its pull policy.
	Policy string `json:"policy"`
	// ChecksUser says that it must not run as root and has no runAsUser, so the kubelet checks the image's user.
	ChecksUser bool `json:"checksUser,omitempty"`
	// Pull is the admitted pod's pull of the image.
	Pull Pull `json:"pull"`
}

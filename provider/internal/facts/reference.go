package facts

// ReferenceState says whether a Secret, ConfigMap or claim can be used.
type ReferenceState string

// States of a reference.
const (
	ReferencePresent ReferenceState = "present"
	ReferenceMissing ReferenceState = "missing"
	// ReferenceDeleting: a claim that is being deleted, which the scheduler gives to no new pod.
	ReferenceDeleting ReferenceState = "deleting"
	// ReferenceNotGiven: the state comes from files that do not tell.
	ReferenceNotGiven ReferenceState = "not-given"
	ReferenceUnknown  ReferenceState = "unknown"
)

// Reference describes an object that a pod refers to. It holds no value, and no key that was not asked about.
type Reference struct {
	// State says whether a pod can use it.
	State ReferenceState `json:"state"`
	// Detail says why the state is unknown.
	Detail string `json:"detail,omitempty"`
	// MissingKeys are those of the key's Keys that it lacks. There are none if a controller is asked to fill it.
	MissingKeys []string `json:"missingKeys,omitempty"`
	// BinaryKeys are those that a ConfigMap has in binaryData, which only a volume can use.
	BinaryKeys []string `json:"binaryKeys,omitempty"`
	// Producer is set for a missing Secret that a controller is asked to create.
	Producer *Producer `json:"producer,omitempty"`
}

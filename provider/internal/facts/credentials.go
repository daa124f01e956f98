package facts

// Presence says whether an object exists.
type Presence string

// Unknown covers a read that failed and an object that partial files do not hold.
const (
	Present Presence = "present"
	Missing Presence = "missing"
	Unknown Presence = "unknown"
)

// ServiceAccount describes an account and the pull secrets that it hands to pods.
type ServiceAccount struct {
	// Name is empty for an account whose name is not known yet.
	Name string `json:"name"`
	// State says whether it exists.
	State Presence `json:"state"`
	// Detail says why the state is unknown.
	Detail string `json:"detail,omitempty"`
	// NotInFiles says that it is unknown because partial files lack it. It is no part of the answer.
	NotInFiles bool `json:"-"`
	// Secrets are its imagePullSecrets.
	Secrets []PullSecret `json:"secrets,omitempty"`
	// EnforcesMountable mirrors the kubernetes.io/enforce-mountable-secrets annotation.
	EnforcesMountable bool `json:"enforcesMountable,omitempty"`
}

// SecretState is what the kubelet makes of a pull secret.
type SecretState string

// The kubelet skips a missing, wrong-type or wrong-layout secret. An undecodable
// one fails every pull of the pod.
const (
	SecretUsable      SecretState = "usable"
	SecretMissing     SecretState = "missing"
	SecretWrongType   SecretState = "wrong-type"
	SecretWrongLayout SecretState = "wrong-layout"
	SecretUndecodable SecretState = "undecodable"
	SecretUnknown     SecretState = "unknown"
)

// SecretFlaw is a mistake that leaves a secret readable but useless.
type SecretFlaw string

// Flaws seen in real secrets.
const (
	// FlawCredsStore: the file points at credsStore or credHelpers and holds no credential.
	FlawCredsStore SecretFlaw = "creds-store"
	// FlawNewline: a user name or password holds a line break, as `echo | base64` leaves.
	FlawNewline SecretFlaw = "newline"
	// FlawIdentityToken: an entry has only an identitytoken, which the kubelet ignores.
	FlawIdentityToken SecretFlaw = "identity-token"
)

// PullSecret describes a Secret without giving away anything in it but host names.
type PullSecret struct {
	// Name is as the pod or account lists it.
	Name string `json:"name"`
	// State says whether the kubelet can use it.
	State SecretState `json:"state"`
	// Type is set when it is the wrong one.
	Type string `json:"type,omitempty"`
	// Detail is a clause in raygate's own words, for a wrong-layout, undecodable or unknown secret.
	Detail string `json:"detail,omitempty"`
	// NotInFiles says that it is unknown because partial files lack it. It is no part of the answer.
	NotInFiles bool `json:"-"`
	// Hosts are the first 16 registries, with any path, that it holds an entry for.
	Hosts []string `json:"hosts,omitempty"`
	// Flaw is set if it is readable but useless.
	Flaw SecretFlaw `json:"flaw,omitempty"`
	// Producer is set for a missing secret that a controller is asked to create.
	Producer *Producer `json:"producer,omitempty"`
}

// Producer is an object that asks a controller for a Secret. It has no name if raygate could not list its kind.
type Producer struct {
	// Kind is "ExternalSecret" or "SealedSecret", or for a reference also "Certificate" or "Service".
	Kind string `json:"kind"`
	// Name is empty if objects of that kind could not be listed.
	Name string `json:"name,omitempty"`
	// Failing says that its status reports a failure.
	Failing bool `json:"failing,omitempty"`
}

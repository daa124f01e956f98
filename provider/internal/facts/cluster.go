package facts

// Cluster holds what is true of the whole cluster, as seen from one namespace.
type Cluster struct {
	// OpenShift says that the cluster is OpenShift.
	OpenShift bool `json:"openshift"`
	// NoInternalRegistry says that OpenShift's Image config names no internal
	// registry, so that accounts get no generated pull secret.
	NoInternalRegistry bool `json:"noInternalRegistry,omitempty"`
	// CodeFlare is set if that operator is installed and not scaled to zero. On a live cluster, its
	// account must be allowed to delete the namespace's pods.
	CodeFlare *CodeFlare `json:"codeflare,omitempty"`
	// SwapsHeadAccount says that OpenShift AI's KubeRay is installed, whose webhook
	// gives every head an account of its own.
	SwapsHeadAccount bool `json:"swapsHeadAccount,omitempty"`
	// KubeRay is the image tag, without "v", of an operator that watches the namespace.
	KubeRay string `json:"kuberay,omitempty"`
	// Platforms are the nodes', sorted and distinct, such as "linux/amd64".
	Platforms []string `json:"platforms,omitempty"`
	// Runtimes are the nodes', sorted and distinct, such as "cri-o://1.34.1".
	Runtimes []string `json:"runtimes,omitempty"`
	// Detail is set if a read failed, so that the other fields may be old or left out.
	Detail string `json:"detail,omitempty"`
}

// CodeFlare describes an installed CodeFlare operator.
type CodeFlare struct {
	// Version is its image's tag without "v", or empty if it has none.
	Version string `json:"version,omitempty"`
	// PlatformVersion is the release of OpenShift AI or Open Data Hub that installed it, if its Deployment says.
	PlatformVersion string `json:"platformVersion,omitempty"`
	// OAuth says that it runs, with the dashboard's OAuth proxy on.
	OAuth bool `json:"oauth"`
}

// Answer is yes, no or unknown.
type Answer string

// The three answers.
const (
	Yes   Answer = "yes"
	No    Answer = "no"
	Maybe Answer = "unknown"
)

// Discovery says how the search for the KubeRay operator ended.
type Discovery string

// Ends of the search.
const (
	OperatorFound Discovery = "found"
	// OperatorNone: no operator watches the namespace.
	OperatorNone Discovery = "none"
	// OperatorNotGiven: the state comes from partial files that hold no operator, or not its roles.
	OperatorNotGiven Discovery = "not-given"
	// OperatorUnknown: a read failed.
	OperatorUnknown Discovery = "unknown"
)

// FinalizerRBAC says whether the operator may set blocking owner references to a Ray object.
type FinalizerRBAC struct {
	// Discovery says whether an operator was found.
	Discovery Discovery `json:"discovery"`
	// Detail says why discovery or a right is unknown.
	Detail string `json:"detail,omitempty"`
	// Operators are those that watch the namespace.
	Operators []Operator `json:"operators,omitempty"`
	// Enforced says whether OwnerReferencesPermissionEnforcement is on. It is left
	// out when some operator is allowed, as it then makes no difference.
	Enforced Answer `json:"enforced,omitempty"`
}

// Operator is a KubeRay operator's ServiceAccount that watches the namespace.
type Operator struct {
	// Namespace is that of its ServiceAccount.
	Namespace string `json:"namespace"`
	// Account is the name of its ServiceAccount.
	Account string `json:"account"`
	// Allowed says whether it may update the owner's finalizers.
	Allowed Answer `json:"allowed"`
	// Namespaced says that it watches listed namespaces only, so its rights come from a Role.
	Namespaced bool `json:"namespaced,omitempty"`
}

// AutoscalerRBAC says whether the operator may set up Ray's autoscaler in a namespace.
type AutoscalerRBAC struct {
	// Discovery says whether an operator was found.
	Discovery Discovery `json:"discovery"`
	// Detail says why discovery is unknown.
	Detail string `json:"detail,omitempty"`
	// Namespace is that of the operator's ServiceAccount.
	Namespace string `json:"namespace,omitempty"`
	// Account is the name of the operator's ServiceAccount.
	Account string `json:"account,omitempty"`
	// Lacks is empty if any operator of the namespace has all the rights.
	Lacks []Right `json:"lacks,omitempty"`
}

// Right is one verb on one resource, as a role would grant it.
type Right struct {
	// Verb is such as "watch".
	Verb string `json:"verb"`
	// Group is the API group, or empty for the core one.
	Group string `json:"group"`
	// Resource is such as "roles" or "pods/resize".
	Resource string `json:"resource"`
}

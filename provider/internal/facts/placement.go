package facts

// Placement describes the nodes that a pod can land on, and what they hold of one image.
// Free resources, volumes and other pods are not considered, so the scheduler may have fewer to choose from.
type Placement struct {
	// State is present, or unknown if the nodes could not be listed or the pod's spec not read.
	State Presence `json:"state"`
	// Detail says why the state is unknown.
	Detail string `json:"detail,omitempty"`
	// Selected are the nodes that the pod's nodeName, nodeSelector and required node affinity allow.
	Selected NodeCount `json:"selected"`
	// Eligible are those of them that no taint keeps it off. A taint that passes by itself, such as not-ready,
	// does not count. Nor does a cordon if it leaves no node, since the pod then waits for it to be lifted.
	Eligible NodeCount `json:"eligible"`
}

// NodeCount sums up some nodes.
type NodeCount struct {
	// Nodes is how many there are.
	Nodes int `json:"nodes"`
	// Holding is how many list the image.
	Holding int `json:"holding"`
	// Verifying is how many of those give an image that they pulled with a secret only to pods that have one.
	Verifying int `json:"verifying"`
	// Lacking is how many do not list the image, and have not cut their list short.
	Lacking int `json:"lacking"`
	// Platforms are theirs, sorted and distinct, such as "linux/amd64".
	Platforms []string `json:"platforms,omitempty"`
}

package facts

// RayCronJob is what a RayCronJob says that holds for its jobs, though KubeRay does not copy it to them.
type RayCronJob struct {
	// State says whether it exists.
	State Presence `json:"state"`
	// Detail says why the state is unknown.
	Detail string `json:"detail,omitempty"`
	// Ignore is its annotation raygate.io/ignore.
	Ignore string `json:"ignore,omitempty"`
}

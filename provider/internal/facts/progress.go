package facts

// Stage is how far a Ray object has come, by its own spec and status.
type Stage string

// A starting object may be on its way, wait in a queue, or be stuck.
const (
	StageStarting  Stage = "starting"
	StageRunning   Stage = "running"
	StageSuspended Stage = "suspended"
	StageFinished  Stage = "finished"
	StageFailed    Stage = "failed"
	StageElsewhere Stage = "elsewhere"
)

// Progress is what has become of a stored Ray object. Every age is in seconds.
type Progress struct {
	// State says whether the Ray object exists.
	State Presence `json:"state"`
	// Objects holds the Ray object and then what was made for it, each before its children.
	Objects []Observed `json:"objects,omitempty"`
	// Quiet is the time since any of them was made, edited or got a step further.
	Quiet int `json:"quiet"`
	// Unread says what could not be read, once for each reason.
	Unread []string `json:"unread,omitempty"`
}

// Observed is a Ray object, a submitter's Job, or the oldest of some pods that are alike.
type Observed struct {
	// Kind is such as "RayCluster", "Job" or "Pod".
	Kind string `json:"kind"`
	// Name is that of the object, or of the oldest pod. A failed pod that has been replaced is left out.
	Name string `json:"name"`
	// Depth is the number of objects above it.
	Depth int `json:"depth"`
	// Age is the time since it was created.
	Age int `json:"age"`
	// SpecAge is the time since the last edit, if its spec was ever changed.
	SpecAge *int `json:"specAge,omitempty"`
	// Status is a word or two, much as kubectl shows it.
	Status string `json:"status"`
	// Stage is set only for a Ray object.
	Stage Stage `json:"stage,omitempty"`
	// Queue is the Kueue queue that keeps it suspended.
	Queue string `json:"queue,omitempty"`
	// Missing is in the order in which KubeRay would create them.
	Missing []MissingChild `json:"lacks,omitempty"`
	// Conditions are those that report a refusal, a rejection, no node or an eviction.
	Conditions []Event `json:"conditions,omitempty"`
	// Events has one entry for each reason, newest first. A ready pod's are left out, and a
	// queued object's include Kueue's Pending.
	Events []Event `json:"events,omitempty"`
	// Pod is set only for a pod.
	Pod *Pod `json:"pod,omitempty"`
}

// MissingChild is a pod or an object that should have been created for an object, and does not exist.
type MissingChild struct {
	// Role says what is missing. RoleJob is a RayCronJob's job that is overdue.
	Role Role `json:"role"`
	// Name is a worker group's or a RayCluster's.
	Name string `json:"name"`
}

// Role is a pod's or an object's part in a workload.
type Role string

// The last three are not pods.
const (
	RoleHead      Role = "head"
	RoleWorker    Role = "worker"
	RoleSubmitter Role = "submitter"
	RoleCluster   Role = "cluster"
	RoleJob       Role = "job"
	RoleSelected  Role = "selected-cluster"
)

// Event sums up the events that an object got for one reason. A condition that reports trouble has the same form.
type Event struct {
	// Reason is as the cluster gives it.
	Reason string `json:"reason"`
	// Warning says that it is a condition, or an event of type Warning.
	Warning bool `json:"warning,omitempty"`
	// Message is empty unless it is known to hold nothing that a container wrote.
	Message string `json:"message"`
	// Container is the one that an event is about.
	Container string `json:"container,omitempty"`
	// Age is the time since it was last seen. KubeRay refreshes a repeated event only twice an hour.
	Age int `json:"age"`
	// Recent counts the events that were last seen in the past ten minutes.
	Recent int `json:"recent,omitempty"`
	// Exit is how the Ray container ended, in an event about a pod that KubeRay deleted.
	Exit *Exit `json:"exit,omitempty"`
}

// Pod is what only a pod has.
type Pod struct {
	// Role is head, worker or submitter.
	Role Role `json:"role"`
	// Group is a worker's group.
	Group string `json:"group"`
	// Count is the number of pods that it stands for.
	Count int `json:"count"`
	// Phase is as the pod's status has it.
	Phase string `json:"phase"`
	// Ready is its Ready condition.
	Ready bool `json:"ready,omitempty"`
	// Gates are the names of its scheduling gates.
	Gates []string `json:"gates,omitempty"`
	// Containers are those that have a status, init containers first.
	Containers []Container `json:"containers,omitempty"`
}

// Container is one of a pod's, init containers first.
type Container struct {
	// Name is as the pod's spec has it.
	Name string `json:"name"`
	// Image is as the pod's spec has it, and not as the runtime resolved it.
	Image string `json:"image"`
	// Ready is as the kubelet reports it.
	Ready bool `json:"ready,omitempty"`
	// Restarts is the kubelet's count.
	Restarts int `json:"restarts"`
	// Waiting is the kubelet's reason, if it waits.
	Waiting string `json:"waiting,omitempty"`
	// Message says why it waits or could not start. It is empty unless it is known to hold nothing that a container wrote.
	Message string `json:"message"`
	// Exit is set if it has ever ended.
	Exit *Exit `json:"exit,omitempty"`
}

// Exit is how a container last ended.
type Exit struct {
	// Code is the exit code.
	Code int `json:"code"`
	// Reason is such as "OOMKilled".
	Reason string `json:"reason"`
	// Age is the time since it ended.
	Age int `json:"age"`
	// Restarted says that the container runs again.
	Restarted bool `json:"restarted,omitempty"`
}

package cases

import (
	"fmt"
	"slices"
	"strings"
)

// Role is a pod's part in a workload.
type Role string

// The pods that KubeRay creates.
const (
	Head      Role = "head"
	Worker    Role = "worker"
	Submitter Role = "submitter"
)

// Fate is what becomes of the pods of one role.
type Fate string

// Fates of pods that exist.
const (
	Runs        Fate = "runs"
	Refused     Fate = "refused"
	NotFound    Fate = "not-found"
	NoPlatform  Fate = "no-platform"
	InvalidName Fate = "invalid-name"
	BadSecret   Fate = "bad-secret"
	Crashes     Fate = "crashes"
	Incomplete  Fate = "incomplete"
	NoImage     Fate = "no-image"
)

// Fates of pods that are never created. Only Unwanted is no failure.
const (
	NoAccount    Fate = "no-account"
	NotMountable Fate = "not-mountable"
	InvalidPod   Fate = "invalid-pod"
	NoFinalizer  Fate = "no-finalizer"
	Unwanted     Fate = "unwanted"
)

// Fails says whether the fate keeps a workload from starting.
func (f Fate) Fails() bool { return f != Runs && f != Unwanted }

// parsePods reads "head=runs worker=refused".
func parsePods(text string) (map[Role]Fate, error) {
	fates := []Fate{
		Runs, Refused, NotFound, NoPlatform, InvalidName, BadSecret, Crashes, Incomplete, NoImage,
		NoAccount, NotMountable, InvalidPod, NoFinalizer, Unwanted,
	}
	pods := map[Role]Fate{}
	for pair := range strings.FieldsSeq(text) {
		role, fate, _ := strings.Cut(pair, "=")
		if !slices.Contains([]Role{Head, Worker, Submitter}, Role(role)) || !slices.Contains(fates, Fate(fate)) {
			return nil, fmt.Errorf("%q is not ROLE=FATE", pair)
		}
		pods[Role(role)] = Fate(fate)
	}
	return pods, nil
}

package stack

import (
	"fmt"
	"time"
)

// Timeouts are those on the way of an admission. All but the deadline are in seconds.
type Timeouts struct {
	Gatekeeper, GatekeeperMutation, Repair, Provider int32
	Deadline                                         time.Duration
}

// Shipped are the defaults of Gatekeeper's chart and of raygate's.
func Shipped() Timeouts {
	return Timeouts{Gatekeeper: 3, GatekeeperMutation: 1, Repair: 5, Provider: 2, Deadline: 1500 * time.Millisecond}
}

// patient are what tests use, so that they do not depend on the machine's load. 30 s is the most that the API server allows.
func patient() Timeouts {
	return Timeouts{Gatekeeper: 30, GatekeeperMutation: 30, Repair: 30, Provider: 25, Deadline: 20 * time.Second}
}

// values are the chart's for these time-outs. The shipped ones need none.
func (t Timeouts) values() string {
	if t == Shipped() {
		return ""
	}
	return fmt.Sprintf("{provider: {timeoutSeconds: %d}, webhook: {timeoutSeconds: %d}, config: {deadline: %s}}", t.Provider, t.Repair, t.Deadline)
}

func (t Timeouts) String() string {
	return fmt.Sprintf("Gatekeeper %d s, Provider %d s, deadline %s, repair webhook %d s", t.Gatekeeper, t.Provider, t.Deadline, t.Repair)
}

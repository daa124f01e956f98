package lookup

import (
	"cmp"

	"github.com/raygate/raygate/provider/internal/facts"
)

// unknownAnswer is the key's answer when nothing was found out.
func unknownAnswer(key facts.Key, detail string) any {
	switch key.Lookup {
	case facts.LookupServiceAccount:
		return facts.ServiceAccount{Name: key.Name, State: facts.Unknown, Detail: detail}
	case facts.LookupPullSecret:
		return facts.PullSecret{Name: key.Name, State: facts.SecretUnknown, Detail: detail}
	case facts.LookupImageStream:
		return facts.ImageStream{State: facts.Unknown, Detail: detail}
	case facts.LookupFinalizerRBAC:
		return facts.FinalizerRBAC{Discovery: facts.OperatorUnknown, Detail: detail}
	case facts.LookupRayCluster:
		return facts.RayCluster{State: facts.Unknown, Detail: detail}
	case facts.LookupCluster:
		return facts.Cluster{Detail: detail}
	}
	account := facts.ServiceAccount{Name: accountOf(key), State: facts.Unknown, Detail: detail}
	return facts.Pull{Outcome: facts.PullUnknown, Detail: detail, Account: account}
}

// accountOf is the name of the pod's account, or empty if that is not known yet.
func accountOf(key facts.Key) string {
	if key.NewAccount {
		return key.Account
	}
	return cmp.Or(key.Account, "default")
}

// outcomeOf sums up an answer in a word, for metrics.
func outcomeOf(value any) string {
	switch answer := value.(type) {
	case facts.Pull:
		return string(answer.Outcome)
	case facts.PullSecret:
		return string(answer.State)
	case facts.ServiceAccount:
		return string(answer.State)
	case facts.ImageStream:
		return string(answer.State)
	case facts.RayCluster:
		return string(answer.State)
	case facts.FinalizerRBAC:
		return string(answer.Discovery)
	case facts.Cluster:
		if answer.Detail == "" {
			return string(facts.Present)
		}
	}
	return string(facts.Unknown)
}

// isBadNews says whether newer cluster-wide facts could spare the user a finding.
func isBadNews(value any) bool {
	switch answer := value.(type) {
	case facts.Pull:
		failed := answer.Outcome == facts.PullNotFound || answer.Outcome == facts.PullUnauthorized
		return answer.Outcome == facts.PullBlocked || failed && answer.NodeAccess == "" && !answer.OnNode ||
			answer.Stream != nil && isBadNews(*answer.Stream)
	case facts.ImageStream:
		return answer.Access == facts.AccessNoRegistry
	case facts.RayCluster:
		return answer.Pull != nil && isBadNews(*answer.Pull)
	case facts.FinalizerRBAC:
		return answer.Discovery == facts.OperatorNone || answer.Enforced == facts.Yes || answer.Enforced == facts.Maybe
	}
	return false
}

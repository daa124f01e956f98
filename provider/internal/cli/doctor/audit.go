package doctor

import (
	"context"
	"strings"
	"time"
)

// Gatekeeper audits each minute by default, and a large cluster takes a while.
const staleAudit = time.Hour

func (c *checker) checkAudit(context.Context) Result {
	if len(c.constraints) == 0 {
		return skippedWithoutConstraints()
	}
	var last time.Time
	for _, found := range c.constraints {
		for _, violation := range found.Status.Violations {
			if strings.HasPrefix(violation.Message, providerUnavailable) {
				return result(Failed, "the last audit reported %s", violation.Message).
					withRemedy("Let Gatekeeper's audit pod reach raygate. %s", c.unreachableProviderRemedy())
			}
		}
		if at := found.Status.AuditTimestamp.Time; at.After(last) {
			last = at
		}
	}
	if time.Since(last) > staleAudit {
		return result(Warning, "Gatekeeper has not audited raygate's constraints in the last hour").
			withRemedy("The first audit takes a minute or two. Otherwise check Deployment gatekeeper-audit; raygate audit works without it.")
	}
	return result(OK, "last ran %s ago", time.Since(last).Round(time.Second))
}

package doctor

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/provider/internal/pairs"
)

func (c *checker) checkSeverities(context.Context) Result {
	if len(c.constraints) == 0 {
		return skippedWithoutConstraints()
	}
	var objects []*unstructured.Unstructured
	for _, found := range c.constraints {
		objects = append(objects, found.object)
	}
	if gaps := pairs.Gaps(objects); len(gaps) > 0 {
		return result(Warning, "%s", strings.Join(gaps, " ")).
			withRemedy("Edit both constraints, or use the chart's values severities and failClosed, which reach both.")
	}
	return result(OK, "no constraint leaves a code to a twin that does not report it")
}

package doctor

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/provider/internal/engine"
)

func (c *checker) checkSeverities(context.Context) Result {
	if len(c.constraints) == 0 {
		return skippedWithoutConstraints()
	}
	var objects []*unstructured.Unstructured
	for _, found := range c.constraints {
		objects = append(objects, found.object)
	}
	if differing := engine.Disagreements(objects); len(differing) > 0 {
		return result(Warning, "%s", strings.Join(differing, " ")).
			withRemedy("Edit both constraints, or use the chart's values severities and failClosed, which reach both.")
	}
	return result(OK, "the constraints for errors and for warnings have the same parameters")
}

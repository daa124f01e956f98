package answers

import (
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/redact"
)

// hideLogins keeps a login that was written into an image's name out of the file. policies/source/gator looks for the same name.
func (e *Entry) hideLogins() {
	e.Key.Image = redact.Name(e.Key.Image)
	rehearsal, _ := e.Value.(facts.Rehearsal)
	for _, pod := range rehearsal.Pods {
		for i := range pod.Containers {
			pod.Containers[i].Image = redact.Name(pod.Containers[i].Image)
		}
	}
}

//go:build node

package node

import (
	"context"
	"strings"
	"testing"

	"github.com/raygate/raygate/test/e2e"
)

const servicePods = `
apiVersion: v1
kind: Namespace
metadata: {name: web}
---
apiVersion: v1
kind: Service
metadata: {name: web, namespace: web}
spec: {selector: {app: web}, ports: [{port: 80, targetPort: 8080}]}
---
apiVersion: v1
kind: Pod
metadata: {name: server, namespace: web, labels: {app: web}}
spec:
  containers: [{name: server, image: "` + PreloadedImage + `", command: [busybox, httpd, -f, -p, "8080", -h, /bin]}]
---
apiVersion: v1
kind: Pod
metadata: {name: client, namespace: web}
spec:
  restartPolicy: OnFailure
  containers:
  - name: client
    image: "` + PreloadedImage + `"
    command: [sh, -c, "until busybox nc -w 2 $KUBERNETES_SERVICE_HOST 443 </dev/null && busybox wget -qO- http://web.web.svc/stay; do sleep 1; done"]
`

// The installation test leans on this: pods reach the API server and each other through Services.
func TestPodsReachServices(t *testing.T) {
	Run(t, Options{Services: true}, func(t *testing.T, c *Cluster) {
		e2e.Must(t, c.ApplyYAML(t.Context(), servicePods))
		c.Await(t, "the client", func(context.Context) error {
			phase := e2e.Kubectl(t, c.Cluster, "get", "pod", "client", "-n", "web", "-o", "jsonpath={.status.phase}")
			return e2e.Want(phase == "Succeeded", "it is %s", phase)
		})
		if got := e2e.Kubectl(t, c.Cluster, "logs", "client", "-n", "web"); !strings.Contains(got, stayScript) {
			t.Errorf("the client fetched %q", got)
		}
	})
}

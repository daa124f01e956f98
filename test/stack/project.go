package stack

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/test/registry"
)

// InternalRegistry is OpenShift's, as InstallOpenShift configures it.
const InternalRegistry = registry.InternalHost

// openShiftProject is what OpenShift's controllers put into every namespace.
const openShiftProject = `
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {namespace: $NS, name: "system:image-pullers"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:image-puller"}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:serviceaccounts:$NS"}]
---
apiVersion: v1
kind: Secret
metadata:
  namespace: $NS
  name: ` + GeneratedSecret + `
  annotations: {openshift.io/internal-registry-auth-token.service-account: default}
type: kubernetes.io/dockercfg
stringData:
  .dockercfg: '{"` + InternalRegistry + `": {"username": "` + registry.User + `", "password": "` + registry.Password + `"}}'
---
apiVersion: v1
kind: ServiceAccount
metadata: {namespace: $NS, name: default}
imagePullSecrets: [{name: ` + GeneratedSecret + `}]
`

// GeneratedSecret is the default account's login to the internal registry in an OpenShiftProject.
const GeneratedSecret = "default-dockercfg-x7k2p"

// OpenShiftProject returns the objects that let a namespace's pods pull its ImageStreams.
func OpenShiftProject(namespace string) ([]*unstructured.Unstructured, error) {
	return Decode([]byte(strings.ReplaceAll(openShiftProject, "$NS", namespace)))
}

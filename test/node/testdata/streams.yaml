# An ImageStream, and the pull secrets that its images need. The suite fills in the namespace and the digest.
apiVersion: v1
kind: Namespace
metadata: {name: $NAMESPACE}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: $NAMESPACE}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: Secret
metadata: {name: other, namespace: $NAMESPACE}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"other.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: Secret
metadata:
  name: default-dockercfg-x7k2p
  namespace: $NAMESPACE
  annotations: {openshift.io/internal-registry-auth-token.service-account: default}
type: kubernetes.io/dockercfg
stringData: {.dockercfg: '{"image-registry.openshift-image-registry.svc:5000": {"username": "alice", "password": "wonderland"}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: default, namespace: $NAMESPACE}
imagePullSecrets: [{name: default-dockercfg-x7k2p}, {name: login}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: "system:image-pullers", namespace: $NAMESPACE}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:image-puller"}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:serviceaccounts:$NAMESPACE"}]
---
apiVersion: image.openshift.io/v1
kind: ImageStream
metadata: {name: runtime, namespace: $NAMESPACE}
spec:
  tags:
  - {name: source, referencePolicy: {type: Source}}
  - {name: local, referencePolicy: {type: Local}}
status:
  dockerImageRepository: image-registry.openshift-image-registry.svc:5000/$NAMESPACE/runtime
  tags:
  - {tag: source, items: [{image: "$DIGEST", dockerImageReference: "private.test/team/ray@$DIGEST"}]}
  - {tag: local, items: [{image: "$DIGEST", dockerImageReference: "retired.test/team/ray@$DIGEST"}]}

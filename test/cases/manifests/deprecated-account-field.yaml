# serviceAccount counts when serviceAccountName is empty.
apiVersion: v1
kind: Namespace
metadata: {name: deprecated-account-field}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: deprecated-account-field}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: trainer, namespace: deprecated-account-field}
imagePullSecrets: [{name: login}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: deprecated-account-field}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}], serviceAccount: trainer}

# An autoscaling head keeps the account that it names.
apiVersion: v1
kind: Namespace
metadata: {name: autoscaler-named-account}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: autoscaler-named-account}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: trainer, namespace: autoscaler-named-account}
imagePullSecrets: [{name: login}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: autoscaler-named-account}
spec:
  enableInTreeAutoscaling: true
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}], serviceAccountName: trainer}

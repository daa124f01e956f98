# An existing account with the cluster's name is reused, secrets and all.
apiVersion: v1
kind: Namespace
metadata: {name: autoscaler-reuses-account}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: autoscaler-reuses-account}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: train, namespace: autoscaler-reuses-account}
imagePullSecrets: [{name: login}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: autoscaler-reuses-account}
spec:
  enableInTreeAutoscaling: true
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}]}

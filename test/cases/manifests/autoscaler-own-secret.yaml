# An autoscaling head's own list does not depend on its account.
apiVersion: v1
kind: Namespace
metadata: {name: autoscaler-own-secret}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: autoscaler-own-secret}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: autoscaler-own-secret}
spec:
  enableInTreeAutoscaling: true
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}], imagePullSecrets: [{name: login}]}

# The account of a long-named autoscaling cluster keeps the name's last 50 bytes.
apiVersion: v1
kind: Namespace
metadata: {name: shortened-cluster-account}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: shortened-cluster-account}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: htly-fine-tuning-of-the-large-ranking-model-europe, namespace: shortened-cluster-account}
imagePullSecrets: [{name: login}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: nightly-fine-tuning-of-the-large-ranking-model-europe, namespace: shortened-cluster-account}
spec:
  enableInTreeAutoscaling: true
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}]}

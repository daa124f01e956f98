# KubeRay fills serviceAccountName on an autoscaling head, so serviceAccount is lost.
apiVersion: v1
kind: Namespace
metadata: {name: deprecated-field-autoscaling}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: deprecated-field-autoscaling}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: trainer, namespace: deprecated-field-autoscaling}
imagePullSecrets: [{name: login}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: deprecated-field-autoscaling}
spec:
  enableInTreeAutoscaling: true
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}], serviceAccount: trainer}

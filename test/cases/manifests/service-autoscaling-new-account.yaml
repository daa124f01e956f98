# A RayService's autoscaling head runs as an account named after the child.
apiVersion: v1
kind: Namespace
metadata: {name: service-autoscaling-new-account}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: service-autoscaling-new-account}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: default, namespace: service-autoscaling-new-account}
imagePullSecrets: [{name: login}]
---
apiVersion: ray.io/v1
kind: RayService
metadata: {name: train, namespace: service-autoscaling-new-account}
spec:
  rayClusterConfig:
    enableInTreeAutoscaling: true
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}]}

# containerd offers a mirror the pod's login for the source.
apiVersion: v1
kind: Namespace
metadata: {name: mirror-takes-pod-secret}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: mirror-takes-pod-secret}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"retired.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: mirror-takes-pod-secret}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: retired.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]

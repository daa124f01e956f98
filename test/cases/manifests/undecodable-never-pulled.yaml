# Kubelet 1.34 decodes the secrets even for an image that it will not pull.
apiVersion: v1
kind: Namespace
metadata: {name: undecodable-never-pulled}
---
apiVersion: v1
kind: Secret
metadata: {name: broken, namespace: undecodable-never-pulled}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"other.test": {"auth": "not base64"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: undecodable-never-pulled}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: preloaded.test/ray:2.52.0, imagePullPolicy: Never}]
        imagePullSecrets: [{name: broken}]

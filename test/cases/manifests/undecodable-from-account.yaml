# The account's undecodable secret fails a public pull.
apiVersion: v1
kind: Namespace
metadata: {name: undecodable-from-account}
---
apiVersion: v1
kind: Secret
metadata: {name: broken, namespace: undecodable-from-account}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"other.test": {"auth": "not base64"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: default, namespace: undecodable-from-account}
imagePullSecrets: [{name: broken}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: undecodable-from-account}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0, imagePullPolicy: Always}]}

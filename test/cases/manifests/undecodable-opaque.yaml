# A secret of another type is never decoded.
apiVersion: v1
kind: Namespace
metadata: {name: undecodable-opaque}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: undecodable-opaque}
type: Opaque
stringData: {.dockerconfigjson: '{"auths": {"other.test": {"auth": "not base64"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: undecodable-opaque}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: public.test/open/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]

# A registry that asks for no login never sees the stale one.
apiVersion: v1
kind: Namespace
metadata: {name: stale-secret-open-registry}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: stale-secret-open-registry}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"public.test": {"username": "alice", "password": "expired"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: stale-secret-open-registry}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: public.test/open/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]

# A public image needs only an anonymous token.
apiVersion: v1
kind: Namespace
metadata: {name: hub-anonymous}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: hub-anonymous}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: open/ray:2.52.0}]}

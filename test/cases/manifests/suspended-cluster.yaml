# A queue admits a cluster suspended, and it fails once released.
apiVersion: v1
kind: Namespace
metadata: {name: suspended-cluster}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: suspended-cluster}
spec:
  suspend: true
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:9.9.9}]}

# An image volume that no container mounts holds none of them back.
apiVersion: v1
kind: Namespace
metadata: {name: image-volume-not-mounted}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: image-volume-not-mounted}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: public.test/open/ray:2.52.0}]
        volumes: [{name: model, image: {reference: public.test/open/ray:9.9.9}}]

# An image volume is pulled like a container.
apiVersion: v1
kind: Namespace
metadata: {name: image-volume-missing-tag}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: image-volume-missing-tag}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - {name: ray, image: public.test/open/ray:2.52.0, volumeMounts: [{name: model, mountPath: '/model'}]}
        volumes: [{name: model, image: {reference: public.test/open/ray:9.9.9}}]

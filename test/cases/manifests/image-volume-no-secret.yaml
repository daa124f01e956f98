# An image volume needs one of the pod's secrets.
apiVersion: v1
kind: Namespace
metadata: {name: image-volume-no-secret}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: image-volume-no-secret}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - {name: ray, image: public.test/open/ray:2.52.0, volumeMounts: [{name: model, mountPath: '/model'}]}
        volumes: [{name: model, image: {reference: private.test/team/tools:2.52.0}}]

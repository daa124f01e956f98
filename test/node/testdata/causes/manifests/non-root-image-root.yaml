# The pod must not run as root, and the image does.
apiVersion: v1
kind: Namespace
metadata: {name: non-root-image-root}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: non-root-image-root}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
        securityContext: {runAsNonRoot: true}

# Another container of the pod pulls the image.
apiVersion: v1
kind: Namespace
metadata: {name: never-pulled-by-sidecar}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: never-pulled-by-sidecar}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: hub.test/open/ray:2.52.0
          imagePullPolicy: Never
        - name: tools
          image: hub.test/open/ray:2.52.0
          imagePullPolicy: Always

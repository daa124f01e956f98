# The policy is Never and the node has the image.
apiVersion: v1
kind: Namespace
metadata: {name: side-loaded}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: side-loaded}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: preloaded.test/ray:2.52.0
          imagePullPolicy: Never

# No such RuntimeClass exists.
apiVersion: v1
kind: Namespace
metadata: {name: runtime-class-absent}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: runtime-class-absent}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
        runtimeClassName: nvidia

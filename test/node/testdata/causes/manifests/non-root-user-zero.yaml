# A container sets user 0 in a pod that must not run as root.
apiVersion: v1
kind: Namespace
metadata: {name: non-root-user-zero}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: non-root-user-zero}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
          securityContext: {runAsUser: 0}
        securityContext: {runAsNonRoot: true, runAsUser: 1000}

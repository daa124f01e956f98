# KubeRay creates no token Secret if authOptions names one.
apiVersion: v1
kind: Namespace
metadata: {name: auth-secret-absent}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: auth-secret-absent}
spec:
  rayVersion: 2.52.0
  authOptions: {mode: token, secretName: dashboard}
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always

# The Secret exists, and has another key.
apiVersion: v1
kind: Namespace
metadata: {name: env-key-absent}
---
apiVersion: v1
kind: Secret
metadata: {name: hub, namespace: env-key-absent}
stringData: {token: do-not-repeat}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: env-key-absent}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
          env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: hub, key: hf_token}}}]

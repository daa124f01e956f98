# The Secret lacks a key that is optional.
apiVersion: v1
kind: Namespace
metadata: {name: env-key-optional}
---
apiVersion: v1
kind: Secret
metadata: {name: hub, namespace: env-key-optional}
stringData: {token: do-not-repeat}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: env-key-optional}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
          env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: hub, key: hf_token, optional: true}}}]

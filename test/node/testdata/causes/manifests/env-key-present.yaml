# The Secret and the ConfigMap have the keys.
apiVersion: v1
kind: Namespace
metadata: {name: env-key-present}
---
apiVersion: v1
kind: Secret
metadata: {name: hub, namespace: env-key-present}
stringData: {token: do-not-repeat}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: env-key-present}
data: {level: debug}
binaryData: {weights: AAEC}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: env-key-present}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
          env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: hub, key: token}}}]
          envFrom: [{configMapRef: {name: settings}}]

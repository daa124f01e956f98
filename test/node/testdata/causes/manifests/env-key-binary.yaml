# A variable cannot take a key from binaryData.
apiVersion: v1
kind: Namespace
metadata: {name: env-key-binary}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: env-key-binary}
data: {level: debug}
binaryData: {weights: AAEC}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: env-key-binary}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
          env: [{name: TOKEN, valueFrom: {configMapKeyRef: {name: settings, key: weights}}}]

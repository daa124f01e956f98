# A volume can take a key from binaryData.
apiVersion: v1
kind: Namespace
metadata: {name: volume-item-binary}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: volume-item-binary}
data: {level: debug}
binaryData: {weights: AAEC}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: volume-item-binary}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
          volumeMounts: [{name: data, mountPath: /data}]
        volumes: [{name: data, configMap: {name: settings, items: [{key: weights, path: weights}]}}]

apiVersion: workload.codeflare.dev/v1beta2
kind: AppWrapper
metadata:
  name: wrapped
  namespace: ml
spec:
  components:
  - template:
      apiVersion: v1
      kind: Secret
      stringData:
        password: SECRET
  - template:
      apiVersion: ray.io/v1
      kind: RayCluster
      metadata:
        name: wrapped
      spec:
        headGroupSpec:
          template:
            spec:
              imagePullSecrets: [{name: hosts}]
              containers: [{name: head, image: private.test/team/ray:2.52.0}]

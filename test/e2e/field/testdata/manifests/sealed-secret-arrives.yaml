# Starts: the controller unseals the secret.
apiVersion: bitnami.com/v1alpha1
kind: SealedSecret
metadata: {name: regcred, namespace: ml}
spec: {encryptedData: {.dockerconfigjson: AgB=}}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: c, namespace: ml}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: "private.test/team/ray:2.52.0"}], imagePullSecrets: [{name: regcred}]}

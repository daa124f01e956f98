# Fails: the ExternalSecret reports that it cannot create the secret.
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: regcred, namespace: ml}
status: {conditions: [{type: Ready, status: "False", reason: SecretSyncedError}]}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: c, namespace: ml}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: "private.test/team/ray:2.52.0"}], imagePullSecrets: [{name: regcred}]}

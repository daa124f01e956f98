apiVersion: ray.io/v1
kind: RayCluster
metadata: {generateName: invalid-}
spec:
  headGroupSpec:
    template:
      spec:
        imagePullSecrets: [team]
        serviceAcountName: trainer

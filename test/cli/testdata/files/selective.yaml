apiVersion: constraints.gatekeeper.sh/v1beta1
kind: RayImagePull
metadata:
  name: selective
spec:
  match:
    namespaceSelector:
      matchLabels: {tier: strict}

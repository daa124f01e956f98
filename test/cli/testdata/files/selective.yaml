apiVersion: constraints.gatekeeper.sh/v1beta1
kind: RayGate
metadata:
  name: selective
spec:
  match:
    namespaceSelector:
      matchLabels: {tier: strict}

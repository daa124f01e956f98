apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
metadata:
  name: ray-versions
tests:
  - name: ray-versions
    template: ../../templates/gator/ray-versions.yaml
    constraint: samples/constraint.yaml
    cases:
      - name: allowed
        object: samples/allowed.yaml
        assertions:
          - violations: no
      - name: denied
        object: samples/denied.yaml
        assertions:
          - violations: 1
          - message: '^version-skew: .* has Ray 2.51.1'

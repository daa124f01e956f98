# File names are not passed: a Ray object is judged together with the Secrets and
# ServiceAccounts in files that the commit does not touch.
- id: raygate
  name: raygate check
  description: Find Ray workloads that can never start. Builds raygate.
  language: golang
  entry: raygate check
  args: [.]
  pass_filenames: false
  files: \.(ya?ml|json)$
- id: raygate-system
  name: raygate check
  description: Find Ray workloads that can never start. Uses the raygate on PATH.
  language: system
  entry: raygate check
  args: [.]
  pass_filenames: false
  files: \.(ya?ml|json)$

name: raygate
description: Installs a release of raygate, and checks Ray manifests with it.
inputs:
  version:
    description: The release's tag, such as v1.2.3.
    required: true
  args:
    description: The command line, split at spaces. Leave it empty only to install.
    default: check --require-objects .
  downloads:
    description: Where the releases are, if not in this action's own repository.
runs:
  using: composite
  steps:
    - name: Install raygate
      shell: bash
      env:
        VERSION: ${{ inputs.version }}
        DOWNLOADS: ${{ inputs.downloads || format('{0}/{1}/releases/download', github.server_url, github.action_repository) }}
      run: |
        case "$RUNNER_ARCH" in X64) arch=amd64 ;; ARM64) arch=arm64 ;; *) echo "raygate has no release for $RUNNER_ARCH" >&2; exit 2 ;; esac
        case "$RUNNER_OS" in Windows) archive="raygate_windows_$arch.zip" ;; macOS) archive="raygate_darwin_$arch.tar.gz" ;; *) archive="raygate_linux_$arch.tar.gz" ;; esac
        mkdir -p "$RUNNER_TEMP/raygate" && cd "$RUNNER_TEMP/raygate"
        curl --fail --silent --show-error --location --retry 3 --remote-name-all "$DOWNLOADS/$VERSION/$archive" "$DOWNLOADS/$VERSION/checksums.txt"
        sum=$(openssl dgst -sha256 -r "$archive" | cut -c 1-64)
        grep -qxF "$sum  $archive" checksums.txt || { echo "$archive does not match its checksum" >&2; exit 2; }
        case "$archive" in *.zip) unzip -oq "$archive" ;; *) tar xzf "$archive" ;; esac
        echo "$RUNNER_TEMP/raygate" >>"$GITHUB_PATH"
    - name: Run raygate
      if: inputs.args != ''
      shell: bash
      env:
        ARGS: ${{ inputs.args }}
      run: |
        read -r -d '' -a words <<<"$ARGS" || true
        raygate "${words[@]}"

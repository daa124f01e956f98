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
  token:
    description: A token that may read this action's repository, if that is private. It is sent only to GitHub's API.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - name: Install raygate
      shell: bash
      env:
        VERSION: ${{ inputs.version }}
        DOWNLOADS: ${{ inputs.downloads }}
        TOKEN: ${{ inputs.token }}
        # action_repository is empty where a workflow uses the action from its own checkout.
        REPOSITORY: ${{ github.action_repository || github.repository }}
      run: |
        case "$RUNNER_ARCH" in X64) arch=amd64 ;; ARM64) arch=arm64 ;; *) echo "raygate has no release for $RUNNER_ARCH" >&2; exit 2 ;; esac
        case "$RUNNER_OS" in Windows) archive="raygate_windows_$arch.zip" ;; macOS) archive="raygate_darwin_$arch.tar.gz" ;; *) archive="raygate_linux_$arch.tar.gz" ;; esac
        mkdir -p "$RUNNER_TEMP/raygate" && cd "$RUNNER_TEMP/raygate"
        fetch() { curl --fail --silent --show-error --location --retry 3 "$@"; }
        from_downloads() { fetch --output "$1" "${DOWNLOADS:-$GITHUB_SERVER_URL/$REPOSITORY/releases/download}/$VERSION/$1"; }
        # A private repository's download links take no token, so its files come through the API.
        api() { fetch --header @- "$@" <<<"Authorization: Bearer $TOKEN"; }
        from_api() {
          [ -z "$DOWNLOADS" ] && [ -n "$TOKEN" ] &&
            url=$(api "$GITHUB_API_URL/repos/$REPOSITORY/releases/tags/$VERSION" | jq -ej --arg name "$1" '.assets[] | select(.name == $name) | .url') &&
            api --header 'Accept: application/octet-stream' --output "$1" "$url"
        }
        for file in "$archive" checksums.txt; do
          from_downloads "$file" || from_api "$file" || {
            echo "Cannot download $file of release $VERSION. Check the version. If $REPOSITORY is private, set the input token to one that may read it." >&2
            exit 2
          }
        done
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

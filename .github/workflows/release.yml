# Pushing a tag such as v1.2.3 builds the packages and drafts a release. docs/internals/development.md lists the secrets.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Compare the tag with the version
        run: |
          version=$(cargo metadata --no-deps --format-version 1 | jq -r '.packages[] | select(.name == "handrail").version')
          if [ "v$version" != "$GITHUB_REF_NAME" ]; then
            echo "::error::the tag is $GITHUB_REF_NAME, but Cargo.toml says $version"
            exit 1
          fi
      - run: cargo xtask lint licences

  package:
    needs: check
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu with WebKitGTK 4.1, since a .deb needs the libc that it was built with.
        os: [ubuntu-22.04, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 150
    permissions:
      contents: read
    env:
      DEBFULLNAME: ${{ vars.DEBFULLNAME }}
      DEBEMAIL: ${{ vars.DEBEMAIL }}
      IS_SIGNED_ON_MACOS: ${{ secrets.APPLE_CERTIFICATE != '' }}
      IS_SIGNED_ON_WINDOWS: ${{ secrets.WINDOWS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable

      # Without one, packaging would only warn that it cannot try the static programs in a bare root.
      - name: See that a user namespace can be made
        if: runner.os == 'Linux'
        run: unshare --map-root-user --mount true

      # The dependencies' build scripts run here, so this step gets no secret. Signing bundles the same programs again.
      - name: Build and package
        run: SOURCE_DATE_EPOCH=$(git log -1 --format=%ct) cargo xtask package

      - name: Sign and notarise for macOS
        if: runner.os == 'macOS' && env.IS_SIGNED_ON_MACOS == 'true'
        env:
          APPLE_CERTIFICATE: ${{ secrets.APPLE_CERTIFICATE }}
          APPLE_CERTIFICATE_PASSWORD: ${{ secrets.APPLE_CERTIFICATE_PASSWORD }}
          APPLE_SIGNING_IDENTITY: ${{ secrets.APPLE_SIGNING_IDENTITY }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
        run: cargo xtask package --from target/release

      - name: Sign for Windows
        if: runner.os == 'Windows' && env.IS_SIGNED_ON_WINDOWS == 'true'
        shell: pwsh
        env:
          WINDOWS_CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          WINDOWS_CERTIFICATE_PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          $file = Join-Path $env:RUNNER_TEMP 'signing.pfx'
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:WINDOWS_CERTIFICATE))
          $password = ConvertTo-SecureString $env:WINDOWS_CERTIFICATE_PASSWORD -AsPlainText -Force
          $imported = Import-PfxCertificate -FilePath $file -Password $password -CertStoreLocation Cert:\CurrentUser\My
          Remove-Item $file
          $env:HANDRAIL_CERTIFICATE_THUMBPRINT = ($imported | Where-Object HasPrivateKey).Thumbprint
          cargo xtask package --from target/release

      - name: Install the .deb
        if: runner.os == 'Linux'
        run: sudo apt-get install --yes ./target/package/*.deb && handrail-app --version && handrail --help

      - name: See the sidecar stop a command
        run: target/release/handrail test

      - name: Set up an agent from the npm packages, and try the copy without them
        run: |
          cp target/package/handrail-cli-*.tgz "$RUNNER_TEMP"
          cd "$RUNNER_TEMP"
          mkdir -p home/.claude
          export HOME=$PWD/home USERPROFILE=$RUNNER_TEMP/home npm_config_cache=$RUNNER_TEMP/npm
          packages=()
          for file in handrail-cli-*.tgz; do packages+=(--package "./$file"); done
          npx --yes --offline "${packages[@]}" handrail init --yes --clients claude-code
          rm -r npm
          home/.handrail/bin/handrail status

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          # This runner's launcher knows only one platform.
          path: |
            target/package/*
            !target/package/handrail-cli-[0-9]*.tgz
          if-no-files-found: error
          retention-days: 7

  # Makes the npm package that names every platform's. Nothing is published to npm.
  launcher:
    needs: package
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          path: packages
          merge-multiple: true
      - run: cargo xtask package --only launcher --out packages
      - uses: actions/upload-artifact@v4
        with:
          name: launcher
          path: packages/handrail-cli-[0-9]*.tgz
          if-no-files-found: error
          retention-days: 7

  # The only job that can write, and it runs none of the project's code.
  release:
    needs: launcher
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: packages
          merge-multiple: true
      - name: Draft the release, with checksums
        working-directory: packages
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sums=$(sha256sum -- *)
          echo "$sums" >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes --title "Handrail ${GITHUB_REF_NAME#v}" -- *

# Builds the archives for all systems on any one, with zig as the C compiler. See docs/install.md.
version: 2
project_name: ripple
dist: dist/release

before:
  hooks:
    - .ci/release-files dist/files

builds:
  - main: ./cmd/ripple
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    tags: [osusergo]
    env:
      - CGO_ENABLED=1
      - CGO_CFLAGS=-O2
      - >-
        CC=zig cc -target {{ if eq .Arch "amd64" }}x86_64{{ else }}aarch64{{ end }}-
        {{- if eq .Os "linux" }}linux-musl{{ else if eq .Os "darwin" }}macos.12.0{{ else }}windows-gnu{{ end }}
    ldflags:
      - -s -w -X main.release=v{{ .Version }}
      - '{{ if eq .Os "linux" }}-linkmode=external -extldflags "-static -s"{{ end }}'
      - '{{ if eq .Os "darwin" }}-extldflags "-F dist/files/macos -L dist/files/macos"{{ end }}'
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - wrap_in_directory: true
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - CONTRIBUTING.md
      - docs
      - { src: dist/files/man, dst: man/man1 }
      - { src: dist/files/completions, dst: completions }
      - { src: dist/files/licences, dst: licences }

changelog:
  disable: true # CHANGELOG.md is written for users

release:
  draft: true
  disable: '{{ not (isEnvSet "GITHUB_ACTIONS") }}' # elsewhere the clone may have no remote to release to

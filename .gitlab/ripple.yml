# A job that shows what a merge request breaks, and fails on a break. Include it, and set RIPPLE_SOURCE: see docs/sharing.md.
ripple:
  image: golang:1.26
  needs: []
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  cache:
    key: ripple
    paths: [.ripple-build/]
    when: always
  before_script:
    - |
      source=$(mktemp -d)
      git init --quiet "$source"
      git -C "$source" fetch --quiet --depth 1 -- "${RIPPLE_SOURCE:?set it to the address of your copy of ripple}" "${RIPPLE_REF:-HEAD}"
      build="$CI_PROJECT_DIR/.ripple-build/$(git -C "$source" rev-parse FETCH_HEAD)"
      if [ ! -x "$build/ripple" ]; then
        rm -rf "$CI_PROJECT_DIR/.ripple-build"
        git -C "$source" checkout --quiet FETCH_HEAD
        CGO_ENABLED=1 go build -C "$source" -ldflags='-s -w' -o "$build/" ./cmd/ripple
      fi
      export PATH="$build:$PATH"
  script:
    - |
      request="$CI_MERGE_REQUEST_PROJECT_URL/-/merge_requests/$CI_MERGE_REQUEST_IID"
      if [ "${RIPPLE_REVIEW:-}" = true ]; then
        ripple review "$request" --yes || echo "The model's review failed, so its findings may be missing."
      fi
      ripple export "$request" --include-open --format codequality > ripple-code-quality.json
      if [ -z "${GITLAB_TOKEN:-}" ]; then
        echo "No comments are posted, as GITLAB_TOKEN is unset or protected."
      else
        ripple post "$request" --include-open --yes || echo "The comments could not be posted."
      fi
      if [ "${RIPPLE_FAIL_ON:-}" = never ]; then
        ripple impact "$request"
      else
        ripple impact "$request" --fail-on "${RIPPLE_FAIL_ON:-break}"
      fi
  artifacts:
    when: always
    reports:
      codequality: ripple-code-quality.json

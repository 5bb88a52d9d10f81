- id: ripple
  name: ripple
  description: Stops a commit that breaks other code.
  entry: ripple impact --staged --fail-on break
  language: golang
  stages: [pre-commit]
  pass_filenames: false
  always_run: true # pre-commit would skip a commit that only deletes files
  minimum_pre_commit_version: 3.2.0

- id: ripple-push
  name: ripple
  description: Stops a push that breaks other code.
  # pre-commit has read what git gave to the hook, so the line is put together again. A first push has only a branch.
  entry: >-
    sh -c 'to=$(git rev-parse --verify "${PRE_COMMIT_TO_REF:-${PRE_COMMIT_LOCAL_BRANCH:-HEAD}}") &&
    echo "local $to remote ${PRE_COMMIT_FROM_REF:-0}" |
    ripple impact --pre-push "${PRE_COMMIT_REMOTE_NAME:-origin}" --fail-on break "$@"' ripple
  language: golang
  stages: [pre-push]
  pass_filenames: false
  always_run: true
  minimum_pre_commit_version: 3.2.0

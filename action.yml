name: ripple
description: Comments on what a pull request breaks, and fails the job on a break. It needs no model.
author: The ripple authors
branding: { icon: activity, color: blue }

inputs:
  fail-on:
    description: Fail the job on a `break`, on a `warning` too, or `never`.
    default: break
  comment:
    description: Post the findings as a review. With `false`, or a token that cannot write, they are annotations.
    default: "true"
  review:
    description: Also have the request reviewed by the model that RIPPLE_MODEL names. This sends code to that model.
    default: "false"
  pull-request:
    description: The number of the request. With none, as on a push, ripple is only installed.
    default: ${{ github.event.pull_request.number }}
  token:
    description: Reads the request, and posts the review.
    default: ${{ github.token }}

# Values reach the scripts only as environment variables, so that none is ever read as shell code.
runs:
  using: composite
  steps:
    - name: Identify the source
      id: source
      shell: bash
      run: | # hashFiles() sees only the workspace
        cd "$GITHUB_ACTION_PATH"
        hash=$(find . -name .git -prune -o -type f -print0 | LC_ALL=C sort -z | xargs -0 git hash-object -- | git hash-object --stdin)
        echo "key=ripple-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-}-$hash" >> "$GITHUB_OUTPUT"
        echo "$RUNNER_TEMP/ripple" >> "$GITHUB_PATH"

    - uses: actions/cache/restore@v4
      id: cache
      with:
        path: ${{ runner.temp }}/ripple
        key: ${{ steps.source.outputs.key }}

    - uses: actions/setup-go@v5
      if: steps.cache.outputs.cache-hit != 'true'
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Build
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: CGO_ENABLED=1 GOWORK=off go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -ldflags='-s -w' -o "$RUNNER_TEMP/ripple/" ./cmd/ripple

    - uses: actions/cache/save@v4 # now, since a job that fails saves nothing at its end
      if: steps.cache.outputs.cache-hit != 'true'
      with:
        path: ${{ runner.temp }}/ripple
        key: ${{ steps.source.outputs.key }}

    - name: Check
      if: inputs.pull-request != ''
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        NUMBER: ${{ inputs.pull-request }}
        FAIL_ON: ${{ inputs.fail-on }}
        COMMENT: ${{ inputs.comment }}
        REVIEW: ${{ inputs.review }}
      run: |
        # ripple prints the request's own text, in which the runner must not look for workflow commands.
        as_text() {
          local marker status=0
          marker=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
          echo "::stop-commands::$marker"
          "$@" 2>&1 < /dev/null || status=$?
          echo "::$marker::"
          return "$status"
        }
        summarise() { ripple export --pr "$NUMBER" --format briefing >> "$GITHUB_STEP_SUMMARY"; }
        annotations() { ripple export --pr "$NUMBER" --include-open --format annotations > "$RUNNER_TEMP/ripple-annotations"; }

        as_text summarise
        if [ "$REVIEW" = true ] && ! as_text ripple review --pr "$NUMBER" --yes; then
          echo "::warning::The model's review failed, so its findings may be missing. The log says why."
        fi
        if [ "$COMMENT" != true ] || ! as_text ripple post --pr "$NUMBER" --include-open --yes; then
          as_text annotations
          cat "$RUNNER_TEMP/ripple-annotations"
        fi
        if [ "$FAIL_ON" = never ]; then
          as_text ripple impact --pr "$NUMBER"
        else
          as_text ripple impact --pr "$NUMBER" --fail-on "$FAIL_ON"
        fi

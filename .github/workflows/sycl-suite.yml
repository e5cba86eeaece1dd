# Builds the tests once, runs them in a device x shard matrix, and gives one verdict.
# docs/ci.md shows how to call it.
name: sycl-suite

on:
  workflow_call:
    inputs:
      suite-repository:
        description: Where sycl-suite is, as OWNER/NAME
        type: string
        required: true
      suite-ref:
        description: Its branch, tag or commit
        type: string
        default: ""
      devices:
        description: The devices, separated by ';'
        type: string
        default: emulator:gpu
      shards:
        description: Jobs for each device
        type: number
        default: 1
      runners:
        description: A JSON object that gives `runs-on` for a device, for "build", or as "default"
        type: string
        default: "{}"
      paths:
        description: Tests or folders of the suite or of the calling repository, one a line
        type: string
        default: ""
      toolchain:
        description: A DPC++ release
        type: string
        default: ""
      toolchain-artifact:
        description: An artifact of this run whose toolchain.tar holds bin/ and lib/
        type: string
        default: ""
      known-issues:
        description: A file of the calling repository, with known issues beside the suite's
        type: string
        default: ""
      base-branch:
        description: The branch whose runs are the baseline, if not the default branch
        type: string
        default: ""
      name:
        description: Keeps apart the trackers and artifacts of several calls
        type: string
        default: sycl-suite
    secrets:
      suite-token:
        description: A token that can read suite-repository, if that is private
        required: false

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  DEVICES: ${{ inputs.devices }}
  SHARDS: ${{ inputs.shards }}
  SYCL_SUITE_DB: memory/tracker.db
  MEMORY: ${{ inputs.name }}:${{ inputs.base-branch || github.event.repository.default_branch }}
  # pull_request_target has the base branch's ref too, so the events are named.
  IS_BASE: >-
    ${{ contains(fromJSON('["push", "schedule", "workflow_dispatch"]'), github.event_name) &&
        github.ref == format('refs/heads/{0}',
          inputs.base-branch || github.event.repository.default_branch) }}

jobs:
  build:
    runs-on: ${{ fromJSON(inputs.runners).build || fromJSON(inputs.runners).default || 'ubuntu-24.04' }}
    outputs:
      matrix: ${{ steps.matrix.outputs.matrix }}
    steps:
      - if: inputs.paths || inputs.known-issues
        uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/checkout@v5
        with:
          repository: ${{ inputs.suite-repository }}
          ref: ${{ inputs.suite-ref }}
          token: ${{ secrets.suite-token || github.token }}
          path: .sycl-suite
          persist-credentials: false
      - if: inputs.toolchain-artifact
        uses: actions/download-artifact@v5
        with:
          name: ${{ inputs.toolchain-artifact }}
      - name: Build the tests
        env:
          PATHS: ${{ inputs.paths }}
          KNOWN_ISSUES: ${{ inputs.known-issues }}
          SYCL_SUITE_TOOLCHAIN: ${{ inputs.toolchain }}
          TOOLCHAIN_ARTIFACT: ${{ inputs.toolchain-artifact }}
        run: |
          if [[ $TOOLCHAIN_ARTIFACT ]]; then
            SYCL_SUITE_TOOLCHAIN=$(mktemp -d -p "$RUNNER_TEMP")
            tar -xf toolchain.tar -C "$SYCL_SUITE_TOOLCHAIN"
          fi
          if [[ $KNOWN_ISSUES ]]; then cat -- "$KNOWN_ISSUES"; else echo 'version = 1'; fi >.issues
          mv .issues sycl-suite-issues.toml
          mapfile -t paths < <(grep . <<<"$PATHS")
          .sycl-suite/utils/sycl-suite bundle bundle.tar.xz "${paths[@]}" --devices "$DEVICES"
      - name: Fetch the tracker, so that every shard has the same history
        uses: actions/cache/restore@v4
        with:
          path: memory
          key: ${{ env.MEMORY }}:${{ github.run_id }}
          restore-keys: "${{ env.MEMORY }}:"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ inputs.name }}-bundle
          path: |
            bundle.tar.xz
            sycl-suite-issues.toml
            memory/tracker.db*
          overwrite: true
          retention-days: 3
      - id: matrix
        name: Plan the matrix
        run: |
          matrix=$(jq -cn '{device: [env.DEVICES | scan("[^; ]+")],
                            shard: [range(env.SHARDS | tonumber) + 1]}')
          echo "matrix=$matrix" >>"$GITHUB_OUTPUT"

  test:
    needs: build
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.build.outputs.matrix) }}
    runs-on: ${{ fromJSON(inputs.runners)[matrix.device] || fromJSON(inputs.runners).default || 'ubuntu-24.04' }}
    steps:
      - name: Clear what an earlier job left on this runner
        run: rm -rf bundle memory results
      - uses: actions/download-artifact@v5
        with:
          name: ${{ inputs.name }}-bundle
      - name: Run one shard
        env:
          DEVICE: ${{ matrix.device }}
          SHARD: ${{ matrix.shard }}
        # What blocks is the verdict job's to say. This job fails only if it should be run again.
        run: |
          mkdir bundle
          tar -xf bundle.tar.xz -C bundle --strip-components=1
          # A change runs on its baseline's seeds; the base branch tries new ones.
          role=(--baseline last)
          [[ $IS_BASE != true ]] || role=(--seed "$GITHUB_RUN_ID")
          bundle/run --devices "$DEVICE" --shard "$SHARD/$SHARDS" \
            --known-issues sycl-suite-issues.toml \
            --revision "$GITHUB_SHA" "${role[@]}" \
            --json "results/${DEVICE/:/-}-$SHARD-$GITHUB_RUN_ATTEMPT.json" || (($? == 1))
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: ${{ inputs.name }}-shard-${{ strategy.job-index }}-${{ github.run_attempt }}
          path: results
          retention-days: 3

  verdict:
    needs: test
    # A skipped job would count as green.
    if: always()
    runs-on: ubuntu-24.04
    env:
      PYTHONPATH: .sycl-suite/utils/harness
    steps:
      # An annotation names a test's file if it is in the current folder.
      - if: inputs.paths || inputs.suite-repository == github.repository
        uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Clear what the calling repository has under the names that this job uses
        run: rm -rf memory report results
      - uses: actions/checkout@v5
        with:
          repository: ${{ inputs.suite-repository }}
          ref: ${{ inputs.suite-ref }}
          token: ${{ secrets.suite-token || github.token }}
          path: .sycl-suite
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          pattern: ${{ inputs.name }}-shard-*
          merge-multiple: true
          path: results
      - uses: actions/cache/restore@v4
        with:
          path: memory
          key: ${{ env.MEMORY }}:${{ github.run_id }}
          restore-keys: "${{ env.MEMORY }}:"
      - name: Install what the HTML report needs
        run: sudo apt-get install -y python3-jinja2
      - name: Merge the shards
        run: |
          python3 -P -m sycl_suite merge results/*.json --devices "$DEVICES" \
            --json report/results.json --junit report/junit.xml --html report/index.html \
            --markdown report/summary.md --annotations /dev/stdout
      - name: Write the summary, and compare with the base branch
        if: ${{ !cancelled() && hashFiles('report/summary.md') }}
        run: |
          if [[ -f memory/base.json ]]; then
            printf '\n### Compared with the base branch\n\n' >>report/summary.md
            python3 -P -m sycl_suite compare memory/base.json report/results.json 2>&1 |
              sed -n '1,300s/^/    /p' >>report/summary.md || true
          fi
          cat report/summary.md >>"$GITHUB_STEP_SUMMARY"
          if jq -e '.exit_status <= 1' report/results.json; then
            cp report/results.json memory/base.json
          fi
      - name: Keep the tracker and the baseline
        if: ${{ !cancelled() && env.IS_BASE == 'true' && hashFiles('report/results.json') }}
        uses: actions/cache/save@v4
        with:
          path: memory
          key: ${{ env.MEMORY }}:${{ github.run_id }}-${{ github.run_attempt }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: ${{ inputs.name }}-report
          path: report
          overwrite: true

# Copy this to .github/workflows/paceproof.yml in the engine's repository. See docs/ci.md.
name: Paceproof
on: pull_request

# Your copy of Paceproof, and its commit. They stand here because a fork's pull request gets no repository variables.
env:
  PACEPROOF_REPOSITORY: OWNER/paceproof
  PACEPROOF_REF: COMMIT

# GitHub makes both read-only for a fork's pull request. Never change the trigger to pull_request_target.
permissions:
  contents: read
  pull-requests: write

concurrency:
  group: paceproof-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  compare:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      # The merge and its parents, with no token left behind.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false
      - name: Take the base's files, so that the trial's spec is not the pull request's
        run: git checkout --quiet --detach HEAD^1
      - uses: actions/checkout@v5
        with:
          repository: ${{ env.PACEPROOF_REPOSITORY }}
          ref: ${{ env.PACEPROOF_REF }}
          path: .paceproof
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
      - name: Install the sandbox
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap ccache
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - uses: ./.paceproof
        with:
          spec: paceproof.yaml
          base: HEAD
          require: not-slower
          flags: --max-time 90m
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: paceproof
          path: paceproof-results

# Copy this to .github/workflows/paceproof.yml in the engine's repository. See docs/ci.md.
name: Paceproof
on: pull_request

permissions:
  contents: read

jobs:
  compare:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      # The base's files, so that the trial's spec is not the one that the pull request brings.
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.base.sha }}
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.PACEPROOF_REPOSITORY }}
          ref: ${{ vars.PACEPROOF_REF }}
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
          require: not-slower
          flags: --max-time 90m
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: paceproof
          path: paceproof-results

# Copy this to .github/workflows/paceproof-comment.yml, to comment on pull requests from forks. See docs/ci.md.
# It can write, so it never checks out or runs anything of theirs.
name: Paceproof comment
on:
  workflow_run:
    workflows: [Paceproof]
    types: [completed]

# Your copy of Paceproof, and its commit.
env:
  PACEPROOF_REPOSITORY: OWNER/paceproof
  PACEPROOF_REF: COMMIT

permissions:
  actions: read
  contents: read
  pull-requests: write

jobs:
  comment:
    if: >-
      github.event.workflow_run.event == 'pull_request' && github.event.workflow_run.conclusion != 'cancelled'
      && github.event.workflow_run.head_repository.full_name != github.repository
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          repository: ${{ env.PACEPROOF_REPOSITORY }}
          ref: ${{ env.PACEPROOF_REF }}
          path: .paceproof
          persist-credentials: false
      - uses: actions/download-artifact@v5
        continue-on-error: true
        with:
          name: paceproof
          path: ${{ runner.temp }}/results
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - name: Comment on the pull request whose head was measured
        env:
          GITHUB_TOKEN: ${{ github.token }}
          HEAD: ${{ github.event.workflow_run.head_repository.owner.login }}:${{ github.event.workflow_run.head_branch }}
          HEAD_SHA: ${{ github.event.workflow_run.head_sha }}
          PACEPROOF_RUN_URL: ${{ github.event.workflow_run.html_url }}
        run: |
          summary=$RUNNER_TEMP/results/summary.md
          mkdir -p "${summary%/*}"
          [[ -f $summary ]] || echo "Paceproof gave no verdict on this commit." >"$summary"
          # The number comes from GitHub, and never from the artifact.
          number=$(gh api --method GET "repos/$GITHUB_REPOSITORY/pulls" --raw-field "head=$HEAD" \
            --jq 'map(select(.head.sha == env.HEAD_SHA))[0].number // empty')
          [[ -z $number ]] || .paceproof/examples/ci/comment.sh "$number" "$summary"

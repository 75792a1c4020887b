name: Paceproof
description: Compares a pull request's engine with its base. Is it really faster, and is it still right?

inputs:
  spec:
    description: A comparison's file, whose source.repo is the checked-out repository.
    required: true
  base:
    description: The baseline's commit.
    default: ${{ github.event.pull_request.base.sha }}
  head:
    description: The candidate's commit. The default is the pull request as merged into its base.
    default: ${{ github.sha }}
  require:
    description: What passes, which is not-slower or faster.
    default: not-slower
  flags:
    description: More flags for paceproof compare, split at spaces.
    default: ""
  out:
    description: A new folder for summary.md, junit.xml, result.json and the evidence.
    default: paceproof-results
  token:
    description: Lets it keep one comment on the pull request up to date. Empty for no comment.
    default: ${{ github.token }}

outputs:
  verdict:
    description: The verdict, such as faster, not_slower, slower or incorrect.
    value: ${{ steps.compare.outputs.verdict }}

runs:
  using: composite
  steps:
    - id: compare
      shell: bash
      # The inputs pass through variables, so that none is ever read as shell code.
      env:
        INPUT_SPEC: ${{ inputs.spec }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_HEAD: ${{ inputs.head }}
        INPUT_REQUIRE: ${{ inputs.require }}
        INPUT_FLAGS: ${{ inputs.flags }}
        INPUT_OUT: ${{ inputs.out }}
      run: |
        read -rd '' -a flags <<<"$INPUT_FLAGS" || true
        PACEPROOF=${PACEPROOF:-$GITHUB_ACTION_PATH/paceproof} "$GITHUB_ACTION_PATH/examples/ci/compare.sh" \
          "$INPUT_SPEC" "$INPUT_BASE" "$INPUT_HEAD" "$INPUT_OUT" --require "$INPUT_REQUIRE" "${flags[@]}"
    # A fork's token cannot write. examples/ci/comment.yml comments for it.
    - if: ${{ !cancelled() && inputs.token != '' && github.event.pull_request.head.repo.full_name == github.repository }}
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_OUT: ${{ inputs.out }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        PACEPROOF_RUN_URL: ${{ github.server_url }}/${{ github.repository }}/actions/runs/${{ github.run_id }}
      run: |
        mkdir -p "$INPUT_OUT"
        [[ -f $INPUT_OUT/summary.md ]] || echo "Paceproof gave no verdict on this commit." >"$INPUT_OUT/summary.md"
        "$GITHUB_ACTION_PATH/examples/ci/comment.sh" "$PULL_REQUEST" "$INPUT_OUT/summary.md" ||
          echo "::warning::No comment was written. Give the job the permission pull-requests: write."

name: terrabake batch
description: Bakes the terrains of a manifest that are out of date, with a cache and a report. For Linux on x86-64.

inputs:
  manifest:
    description: The batch's manifest.
    default: terrains.toml
  out:
    description: The manifest's output folder, from the workspace. It is what is cached.
    default: baked
  shard:
    description: I/N, to bake part I of N.
    default: ""
  name:
    description: Tells this batch's cache and report from another's in the same workflow.
    default: terrains
  release:
    description: >
      A folder or an address that has the Linux archive and SHA256SUMS. By default it is this action's own release,
      unless terrabake is on the PATH already.
    default: ""

outputs:
  report:
    description: The path of the contact sheet.
    value: ${{ steps.prepare.outputs.reports }}/index.html
  junit:
    description: The path of the results as JUnit XML.
    value: ${{ steps.prepare.outputs.reports }}/junit.xml

# Inputs reach the script only through its environment, so that no shell reads them as code.
runs:
  using: composite
  steps:
    - id: prepare
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" prepare
      env:
        BATCH_NAME: ${{ inputs.name }}
        BATCH_SHARD: ${{ inputs.shard }}
        BATCH_RELEASE: ${{ inputs.release }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
    - uses: actions/cache/restore@v4
      with:
        path: ${{ inputs.out }}
        key: terrabake-${{ steps.prepare.outputs.label }}+${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: terrabake-${{ steps.prepare.outputs.label }}+
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" bake
      env:
        BATCH_MANIFEST: ${{ inputs.manifest }}
        BATCH_OUT: ${{ inputs.out }}
        BATCH_SHARD: ${{ inputs.shard }}
        BATCH_PROGRAM: ${{ steps.prepare.outputs.program }}
        BATCH_REPORTS: ${{ steps.prepare.outputs.reports }}
    # One bad terrain should not cost the next run all the good ones.
    - uses: actions/cache/save@v4
      if: ${{ !cancelled() && steps.prepare.outcome == 'success' }}
      with:
        path: ${{ inputs.out }}
        key: terrabake-${{ steps.prepare.outputs.label }}+${{ github.run_id }}-${{ github.run_attempt }}
    - uses: actions/upload-artifact@v4
      if: ${{ !cancelled() && steps.prepare.outcome == 'success' }}
      with:
        name: report-${{ steps.prepare.outputs.label }}
        path: ${{ steps.prepare.outputs.reports }}
        overwrite: true

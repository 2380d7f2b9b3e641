#!/bin/bash
# Runs fftcheck as a Slurm job array, waits for it, and merges the shards. Exits as `fftcheck run`
# does. Start it on a login node, in a folder that the compute nodes share:
#
#   slurm-array.sh "results/$(date +%F)" --suite nightly --baseline baseline.json
#
# To hunt instead, with one corpus for all tasks:
#
#   FFTCHECK_COMMAND=hunt slurm-array.sh "hunts/$(date +%F)" --budget 1h --corpus corpus
#
# Give each night a new folder: in an old one, the run is resumed and not repeated.
# Everything after the folder goes to that command. Variables: SHARDS (4), FFTCHECK (the program),
# FFTCHECK_DEVICE (gpu), and Slurm's own, such as SBATCH_PARTITION, SBATCH_GRES and SBATCH_TIMELIMIT.
#
#SBATCH --job-name=fftcheck
#SBATCH --gres=gpu:1
#SBATCH --time=2:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

out=${1:?usage: slurm-array.sh FOLDER [OPTION...]}
shift
export SHARDS=${SHARDS:-4}
fftcheck=${FFTCHECK:-fftcheck}

if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then
  # With --resume, a task that is requeued or submitted again goes on where it stopped.
  exec "$fftcheck" "${FFTCHECK_COMMAND:-run}" --device "${FFTCHECK_DEVICE:-gpu}" \
    --shard "$SLURM_ARRAY_TASK_ID/$SHARDS" --resume --out "$out/shard-$SLURM_ARRAY_TASK_ID" "$@"
fi

mkdir -p "$out"
# The verdict is the merge's, which also notices a shard that never ran.
sbatch --wait --array="1-$SHARDS" --output="$out/task-%a.log" "$0" "$out" "$@" ||
  echo "Some task did not exit 0; the logs are $out/task-*.log" >&2

rm -rf "$out/merged"
status=0
"$fftcheck" merge "$out"/shard-* --out "$out/merged" || status=$?
if [[ -d $out/merged ]]; then
  "$fftcheck" report "$out/merged" --format junit --out "$out/junit.xml"
fi
exit "$status"

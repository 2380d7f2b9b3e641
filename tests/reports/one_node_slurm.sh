#!/bin/bash
# Usage: one_node_slurm.sh FOLDER COMMAND...
# Runs COMMAND beside a Slurm of its own. Start it in new network, host-name and process namespaces:
# then the daemons have only a private loopback to listen on, and end with this script.
set -euo pipefail

state=$1
shift
if [[ $$ != 1 ]]; then
  echo "start this with: unshare --net --uts --pid --fork --kill-child --mount-proc" >&2
  exit 2
fi
hostname localhost
ip link set lo up
# getaddrinfo() as Slurm calls it finds nothing unless there is an address besides 127.0.0.1.
ip address add 127.0.0.2/8 dev lo
mkdir -p "$state"/{controller,node}

export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<EOF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES
EOF

(umask 077 && head -c 128 /dev/urandom >"$state/munge.key")
munged --force --key-file="$state/munge.key" --socket="$state/munge.socket" \
  --pid-file="$state/munged.pid" --log-file="$state/munged.log" --seed-file="$state/munged.seed"
slurmctld -D >"$state/slurmctld.log" 2>&1 &
slurmd -D -N localhost >"$state/slurmd.log" 2>&1 &

while ((SECONDS < 60)); do
  if [[ $(sinfo --noheader --format=%t) == idle ]]; then
    "$@"
    exit
  fi
  sleep 0.5
done
tail "$state"/*.log >&2
exit 99

#!/usr/bin/env bash
# Run a command beside a one-node Slurm. Call it under `unshare -n -u -m`, with a scratch folder.
set -euo pipefail
scratch=$1
shift
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo
mkdir -p "$scratch"/{etc,state,spool}
# A job's inner srun does not see SLURM_CONF.
mount --bind "$scratch/etc" /etc/slurm
cat > /etc/slurm/slurm.conf <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$scratch/munge.socket
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
SlurmctldLogFile=$scratch/slurmctld.log
SlurmdLogFile=$scratch/slurmd.log
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=main Nodes=localhost Default=YES State=UP
CONF
daemons=()
trap 'kill "${daemons[@]}"; wait' EXIT
mungekey --create --keyfile "$scratch/munge.key"
munged -F -f --key-file "$scratch/munge.key" --socket "$scratch/munge.socket" \
    --pid-file "$scratch/munged.pid" --seed-file "$scratch/munge.seed" &> "$scratch/munged.out" &
daemons+=($!)
sleep 2
slurmctld -D &> "$scratch/slurmctld.out" &
daemons+=($!)
slurmd -D -N localhost &> "$scratch/slurmd.out" &
daemons+=($!)
for _ in $(seq 30); do
    sinfo --noheader --format %T | grep -q idle && break
    sleep 1
done
"$@"

# A thinking model on the simulator. The arguments are the port, and then the command that starts the simulator.
port=$1
shift
exec "$@" --port "$port" --dialect sglang --think 300 --prefix-cache $(cat kernels.flags sampler.flags)

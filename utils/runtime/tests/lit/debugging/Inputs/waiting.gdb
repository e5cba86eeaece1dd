# The first loop ends by itself, and is no deadlock. The second is one.
run
# CHECK: error: deadlock
# CHECK: SIGTRAP
# CHECK: while (Atomic(*flag).load() != awaited)
printf "waits %d %d\n", tries, awaited
# CHECK: waits 5000 -2
continue
# CHECK: exited with code 01

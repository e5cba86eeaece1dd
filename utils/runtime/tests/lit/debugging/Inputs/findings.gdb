run
# CHECK: error: data-race
# CHECK: SIGTRAP
# CHECK: values[0] = id;

continue
# CHECK: error: uninitialised
# CHECK: SIGTRAP
# CHECK: if (unset == 7)
print index
# CHECK: = 3

continue
# CHECK: error: out-of-bounds
# CHECK: SIGTRAP
# CHECK: store (target={{.*}}, index=8)
# CHECK: target[index] = 1;
up
print id[0]
# CHECK: = 8

continue
# CHECK: exited with code 01

# A faulty call stops in the driver, and the user's frame is selected.
run
# CHECK: error: out-of-bounds: zeCommandListAppendMemoryFill
# CHECK: SIGTRAP
# CHECK: in main
# CHECK-NEXT: queue.memset(values, 0, 33);

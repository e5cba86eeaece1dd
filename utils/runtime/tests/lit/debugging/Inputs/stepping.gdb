# All breakpoints are set before the program runs.
find-marker before-barrier
eval "tbreak gdb.cpp:%d if item.get_global_id(0) == 5", $line
find-marker never
eval "break gdb.cpp:%d", $line
find-marker after-barrier
eval "tbreak gdb.cpp:%d if global == 7", $line
find-marker esimd
eval "tbreak gdb.cpp:%d if item.get_global_id(0) == 1", $line
run
# CHECK:      hit Temporary breakpoint 1
# CHECK-NEXT: tile[local] = twice(global) + bias;
printf "ids %d %d %d %d\n", global, local, item.get_group(0), __work_item.global_id.x
# CHECK: ids 5 1 1 5
print bias
# CHECK: = 5

# The first group has ended, and device memory can be read.
print values[0]@4
# CHECK: = {11, 9, 7, 5}

step
# CHECK:      twice (number=5)
next
print doubled
# CHECK: = 10
backtrace
# CHECK: #0 twice (number=5)
# CHECK: #1 {{.*}}reverse{{.*}} at {{.*}}gdb.cpp:
finish
# CHECK: tile[local] = twice(global) + bias;

# The others run up to the barrier meanwhile, and `next` stays with this work-item.
next
# CHECK: sycl::group_barrier(item.get_group());
next
# CHECK: int mirrored = tile[3 - local];
next
printf "after %d %d %d\n", global, mirrored, tile[3]
# CHECK: after 5 17 19

continue
# CHECK:     hit Temporary breakpoint 3
set var mirrored += 100

continue
# CHECK:      hit Temporary breakpoint 4
# CHECK-NEXT: vector(values + first);
printf "thread %d %d %d\n", __work_item.global_id.x, head, values[5]
# CHECK: thread 1 19 17
next
# CHECK: vector.copy_to(values + first + (head < 0));
eval "print __line_%d", $line
# CHECK: = {19, 17, 15, 113}

continue
# CHECK-NOT: Breakpoint 2
# CHECK:     sum 196
# CHECK:     exited normally

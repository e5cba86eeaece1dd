// Small SYCL programs to observe. Each releases all that it makes.
#pragma once

#include "observe.hpp"

#include <suite/device.hpp>

inline sycl::queue makeQueue(const sycl::property_list &properties = {}) {
  const auto rethrow = [](const sycl::exception_list &errors) {
    for (const std::exception_ptr &error : errors)
      std::rethrow_exception(error);
  };
  return sycl::queue(rethrow, properties);
}

inline sycl::queue makeQueue(bool inOrder) {
  return inOrder ? makeQueue(sycl::property_list{sycl::property::queue::in_order()}) : makeQueue();
}

inline const std::pair<std::string, bool> queueKinds[] = {{"in-order", true},
                                                          {"out-of-order", false}};

class Empty;

inline sycl::event launchEmpty(sycl::queue &queue) {
  return queue.single_task<Empty>([] {});
}

/// One zeroed int of host USM, which the host and kernels may use at the same time.
class Cell {
public:
  explicit Cell(const sycl::queue &queue)
      : context(queue.get_context()), pointer(sycl::malloc_host<int>(1, context)) {
    require(pointer != nullptr, "host USM could be allocated");
    *pointer = 0;
  }
  Cell(const Cell &) = delete;
  Cell &operator=(const Cell &) = delete;
  ~Cell() { sycl::free(pointer, context); }

  int *get() const { return pointer; }
  int value() const { return __atomic_load_n(pointer, __ATOMIC_ACQUIRE); }

private:
  sycl::context context;
  int *pointer;
};

/// Appends a decimal digit to the cell, so that its value shows the order of launches.
inline sycl::event launchDigit(sycl::queue &queue, const Cell &cell, int digit,
                               const std::vector<sycl::event> &after = {}) {
  int *value = cell.get();
  return queue.single_task<class Digit>(after, [=] { *value = *value * 10 + digit; });
}

inline void useEachKindOfUsm(sycl::queue &queue) {
  using sycl::usm::alloc;
  for (const alloc kind : {alloc::device, alloc::host, alloc::shared}) {
    int *memory = sycl::malloc<int>(4, queue, kind), result[4] = {};
    require(sycl::get_pointer_type(memory, queue.get_context()) == kind, "USM is of its kind");
    queue.copy(memory, result, 4, queue.fill(memory, 7, 4)).wait_and_throw();
    sycl::free(memory, queue);
    require(result[3] == 7, "a fill arrives");
  }
}

inline void useBuffer(sycl::queue &queue) {
  int value = 20;
  {
    sycl::buffer<int> buffer(&value, 1);
    queue.submit([&](sycl::handler &handler) {
      const sycl::accessor cell(buffer, handler);
      handler.single_task<class Double>([=] { cell[0] *= 2; });
    });
  }
  require(value == 40, "a buffer is written back");
}

// Buffers reach the driver as allocations, copies, region copies and fills. Each gives what SYCL
// 2020, 4.7 "Data access and storage in SYCL" says, and none draws a finding or leaks.
//
// RUN: %{build} -o %t.out
// RUN: env SYCL_EMU_LEAKS_ARE_ERRORS=1 %{run} %t.out
//
// With regular lists on two devices, the first adapter does leak: that must stay a warning.
// RUN: env UR_L0_USE_IMMEDIATE_COMMANDLISTS=0 SYCL_EMU_TOPOLOGY=devices=2,copy-engines=2 \
// RUN:   %{run} %t.out

#include <suite/cases.hpp>
#include <sycl/sycl.hpp>

#include <numeric>

std::vector<int> counting(std::size_t count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

void negate(sycl::queue &queue, sycl::buffer<int> buffer) {
  queue.submit([&](sycl::handler &handler) {
    const sycl::accessor values(buffer, handler);
    handler.parallel_for(buffer.get_range(), [=](sycl::id<1> i) { values[i] = -values[i]; });
  });
}

void hostAccessorBetweenKernels(suite::Case &c) {
  sycl::queue queue;
  std::vector<int> values = counting(1001);
  {
    sycl::buffer buffer(values);
    negate(queue, buffer);
    sycl::host_accessor(buffer).operator[](7) *= 2;
    negate(queue, buffer);
  }
  c.each("value", values.data(), values.size(), [](int i) { return i == 7 ? 14 : i; });
}

void subBuffer(suite::Case &c) {
  sycl::queue queue;
  std::vector<int> values = counting(2048);
  {
    sycl::buffer whole(values);
    negate(queue, sycl::buffer<int>(whole, 1024, 5));
  }
  c.each("value", values.data(), values.size(),
         [](int i) { return i >= 1024 && i < 1029 ? -i : i; });
}

void boxCopy(suite::Case &c) {
  sycl::queue queue;
  std::vector<int> from = counting(4 * 5 * 6), to(3 * 3 * 4, -1);
  {
    sycl::buffer<int, 3> source(from.data(), {4, 5, 6}), target(to.data(), {3, 3, 4});
    queue.submit([&](sycl::handler &handler) {
      const sycl::range box(2, 2, 3);
      handler.copy(sycl::accessor(source, handler, box, sycl::id(2, 3, 3), sycl::read_only),
                   sycl::accessor(target, handler, box, sycl::id(1, 1, 1)));
    });
  }
  c.each("value", to.data(), to.size(), [](int i) {
    const int z = i / 12, y = i / 4 % 3, x = i % 4;
    return z > 0 && y > 0 && x > 0 ? (z + 1) * 30 + (y + 2) * 6 + x + 2 : -1;
  });
}

void oddSizedFill(suite::Case &c) {
  using Triple = std::array<char, 3>;
  sycl::queue queue;
  std::string text = "...............";
  {
    sycl::buffer<char> bytes(text.data(), text.size());
    auto triples = bytes.reinterpret<Triple>(sycl::range(5));
    queue.submit([&](sycl::handler &handler) {
      handler.fill(sycl::accessor(triples, handler, sycl::range(3), sycl::id(1)),
                   Triple{'a', 'b', 'c'});
    });
  }
  c.equal("text", text, "...abcabcabc...");
}

void hostPointerInUse(suite::Case &c) {
  sycl::queue queue;
  std::vector<int> values = counting(9);
  negate(queue, {values.data(), values.size(), {sycl::property::buffer::use_host_ptr()}});
  c.each("value", values.data(), values.size(), [](int i) { return -i; });
}

void acrossContextsAndDevices(suite::Case &c) {
  const std::vector<sycl::device> devices = sycl::device().get_platform().get_devices();
  const sycl::context both(devices), own(devices.back());
  sycl::queue queues[] = {{both, devices.front()}, {both, devices.back()}, {own, devices.back()}};
  std::vector<int> values = counting(300);
  {
    const sycl::buffer buffer(values);
    for (sycl::queue &queue : queues)
      negate(queue, buffer);
  }
  c.each("value", values.data(), values.size(), [](int i) { return -i; });
}

void hostTask(suite::Case &c) {
  sycl::queue queue;
  std::vector<int> values = counting(4);
  {
    sycl::buffer buffer(values);
    negate(queue, buffer);
    queue.submit([&](sycl::handler &handler) {
      const sycl::accessor onHost(buffer, handler, sycl::read_write_host_task);
      handler.host_task([=] { onHost[0] = onHost[3]; });
    });
    negate(queue, buffer);
  }
  c.each("value", values.data(), values.size(), [](int i) { return i == 0 ? 3 : i; });
}

int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("host-accessor", hostAccessorBetweenKernels);
  cases.run("sub-buffer", subBuffer);
  cases.run("box-copy", boxCopy);
  cases.run("odd-sized-fill", oddSizedFill);
  cases.run("use-host-ptr", hostPointerInUse);
  cases.run("contexts-and-devices", acrossContextsAndDevices);
  cases.run("host-task", hostTask);
  return cases.finish();
}

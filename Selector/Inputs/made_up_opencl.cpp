// An OpenCL driver whose devices can be listed and nothing more. It gives selectors a second
// backend with every device type, and starts in a hundredth of a real driver's time.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <cstring>
#include <string_view>

namespace {
cl_icd_dispatch table;
} // namespace

struct _cl_platform_id {
  cl_icd_dispatch *dispatch;
  const char *name;
};

struct _cl_device_id {
  cl_icd_dispatch *dispatch;
  cl_platform_id platform;
  cl_device_type type;
  const char *name;
};

namespace {

_cl_platform_id platforms[] = {{&table, "made-up A"}, {&table, "made-up B"}};
_cl_device_id devices[] = {
    {&table, &platforms[0], CL_DEVICE_TYPE_CPU, "A0"},
    {&table, &platforms[0], CL_DEVICE_TYPE_GPU, "A1"},
    {&table, &platforms[0], CL_DEVICE_TYPE_GPU, "A2"},
    {&table, &platforms[1], CL_DEVICE_TYPE_ACCELERATOR, "B0"},
    {&table, &platforms[1], CL_DEVICE_TYPE_CPU, "B1"},
};

struct Reply {
  std::size_t capacity;
  void *value;
  std::size_t *size;

  cl_int bytes(const void *data, std::size_t count) const {
    if (value && capacity < count)
      return CL_INVALID_VALUE;
    if (value)
      std::memcpy(value, data, count);
    if (size)
      *size = count;
    return CL_SUCCESS;
  }
  cl_int text(const char *data) const { return bytes(data, std::strlen(data) + 1); }
  template <typename T> cl_int object(T data) const { return bytes(&data, sizeof data); }
};

cl_int platformInfo(cl_platform_id platform, cl_platform_info query, std::size_t capacity,
                    void *value, std::size_t *size) {
  const Reply reply{capacity, value, size};
  return query == CL_PLATFORM_VERSION      ? reply.text("OpenCL 3.0 made-up")
         : query == CL_PLATFORM_EXTENSIONS ? reply.text("cl_khr_icd")
                                           : reply.text(platform->name);
}

cl_int deviceInfo(cl_device_id device, cl_device_info query, std::size_t capacity, void *value,
                  std::size_t *size) {
  const Reply reply{capacity, value, size};
  switch (query) {
  case CL_DEVICE_TYPE:
    return reply.object(device->type);
  case CL_DEVICE_PLATFORM:
    return reply.object(device->platform);
  case CL_DEVICE_PARENT_DEVICE:
    return reply.object<cl_device_id>(nullptr);
  case CL_DEVICE_NAME:
  case CL_DEVICE_VENDOR:
    return reply.text(device->name);
  case CL_DEVICE_VERSION:
  case CL_DRIVER_VERSION:
    return reply.text("OpenCL 3.0 made-up");
  case CL_DEVICE_EXTENSIONS:
    return reply.text("");
  case CL_DEVICE_VENDOR_ID:
  case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
    return reply.object<cl_uint>(0);
  case CL_DEVICE_PARTITION_PROPERTIES:
  case CL_DEVICE_PARTITION_AFFINITY_DOMAIN:
    return reply.object<cl_bitfield>(0);
  default:
    return CL_INVALID_VALUE;
  }
}

cl_int listDevices(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                   cl_device_id *list, cl_uint *count) {
  cl_uint found = 0;
  for (_cl_device_id &device : devices)
    if (device.platform == platform && (device.type & type) && found++ < capacity)
      list[found - 1] = &device;
  if (count)
    *count = found;
  return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int listPlatforms(cl_uint capacity, cl_platform_id *list, cl_uint *count) {
  table.clGetPlatformInfo = platformInfo;
  table.clGetDeviceIDs = listDevices;
  table.clGetDeviceInfo = deviceInfo;
  table.clRetainDevice = table.clReleaseDevice = [](auto) { return CL_SUCCESS; };
  table.clCreateSubDevices = [](auto...) { return CL_INVALID_VALUE; };
  table.clGetExtensionFunctionAddressForPlatform = [](auto...) -> void * { return nullptr; };
  for (cl_uint i = 0; i < capacity && i < std::size(platforms); ++i)
    list[i] = &platforms[i];
  if (count)
    *count = std::size(platforms);
  return CL_SUCCESS;
}

} // namespace

extern "C" void *clGetExtensionFunctionAddress(const char *name) {
  if (std::string_view(name) == "clIcdGetPlatformIDsKHR")
    return reinterpret_cast<void *>(listPlatforms);
  if (std::string_view(name) == "clGetPlatformInfo")
    return reinterpret_cast<void *>(platformInfo);
  return nullptr;
}

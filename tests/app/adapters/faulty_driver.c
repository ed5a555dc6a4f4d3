// A Vulkan driver that is Mesa's software one, but for the fault that the variable FAULT names: a call, a colon, and
// `error`, `crash`, `exit` or `hang`. The call is `instance`, `device`, `pipeline`, or `late`: every pipeline after
// those of the window's first frame.

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define VK_ERROR_OUT_OF_DEVICE_MEMORY -2

typedef void *(*Lookup)(void *owner, const char *name);

typedef int (*CreatePipelines)(void *, void *, unsigned, const void *, const void *, void *);

static const int PIPELINES_OF_FIRST_FRAME = 12;

static Lookup lookup_on_device;
static int pipelines_made;

static void *in_mesa(const char *name) {
    return dlsym(dlopen("libvulkan_lvp.so", RTLD_NOW), name);
}

static int fail(void) {
    const char *how = strchr(getenv("FAULT"), ':') + 1;
    if (!strcmp(how, "crash")) *(volatile int *)0 = 0;
    if (!strcmp(how, "exit")) _exit(9);
    while (!strcmp(how, "hang")) pause();
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

static int is_faulty(const char *name, const char *function, const char *call) {
    return !strcmp(name, function) && !strncmp(getenv("FAULT"), call, strlen(call));
}

static int fail_late(void *device, void *cache, unsigned count, const void *infos, const void *allocator, void *made) {
    if (++pipelines_made > PIPELINES_OF_FIRST_FRAME) return fail();
    return ((CreatePipelines)lookup_on_device(device, "vkCreateGraphicsPipelines"))(device, cache, count, infos, allocator, made);
}

static void *device_function(void *device, const char *name) {
    if (is_faulty(name, "vkCreateGraphicsPipelines", "late")) return fail_late;
    return is_faulty(name, "vkCreateGraphicsPipelines", "pipeline") ? fail : lookup_on_device(device, name);
}

int vk_icdNegotiateLoaderICDInterfaceVersion(unsigned *version) {
    return ((int (*)(unsigned *))in_mesa("vk_icdNegotiateLoaderICDInterfaceVersion"))(version);
}

void *vk_icdGetInstanceProcAddr(void *instance, const char *name) {
    if (is_faulty(name, "vkCreateInstance", "instance") || is_faulty(name, "vkCreateDevice", "device")) {
        return fail;
    }
    void *function = ((Lookup)in_mesa("vk_icdGetInstanceProcAddr"))(instance, name);
    if (function && !strcmp(name, "vkGetDeviceProcAddr")) {
        lookup_on_device = function;
        return device_function;
    }
    return function;
}

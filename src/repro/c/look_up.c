#define LOOK_UP(function) ({ void *address = clGetExtensionFunctionAddressForPlatform(platform, #function); \
    if (!address) { puts("no " #function); exit(1); } address; })

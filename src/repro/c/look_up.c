#define LOOK_UP(function) \
    if (!(function = clGetExtensionFunctionAddressForPlatform(platform, #function))) { puts("no " #function); exit(1); }

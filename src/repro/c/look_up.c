#define LOOK_UP(returned, function, ...) \
    returned (*function)(__VA_ARGS__) = clGetExtensionFunctionAddressForPlatform(platform, #function); \
    if (!function) { puts("no " #function); exit(1); }

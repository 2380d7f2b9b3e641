// Keeps Vulkan drivers loaded to the end. Once lavapipe is unloaded, what its globals held looks
// like a leak from no library at all.
extern "C" int dlclose(void* /*library*/) { return 0; }

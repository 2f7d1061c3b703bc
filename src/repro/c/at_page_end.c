// A copy that ends right before a page that can be neither read nor written.
static void *at_page_end(const void *contents, size_t size) {
    size_t page = sysconf(_SC_PAGESIZE), open = (size + page - 1) / page * page;
    char *pages = mmap(NULL, open + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(pages != MAP_FAILED && mprotect(pages, open, PROT_READ | PROT_WRITE) == 0);
    return memcpy(pages + open - size, contents, size);
}

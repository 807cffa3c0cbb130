#include <cstdio>

long count_triangles(const char* path);

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    std::printf("%ld\n", count_triangles(argv[1]));
}

#include <terrabake/bake.h>

#include <cstdio>

int main() {
    try {
        const terrabake::BakeOptions options{{"mesh", "grid"}, {"materials", "plain"}, {"grass", "off"}};
        terrabake::save(terrabake::bake("map.png", options), "linked.tbk");
    } catch (const terrabake::Error& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}

#include <terrabake/bake.h>

#include <cstdio>
#include <utility>

int main() {
    // Programs take their addresses, so neither may ever be overloaded.
    [[maybe_unused]] const auto addresses = std::pair(&terrabake::bake, &terrabake::save);
    try {
        const terrabake::BakeOptions options{{"mesh", "grid"}, {"materials", "plain"}, {"grass", "off"}};
        terrabake::save(terrabake::bake("map.png", options), "linked.tbk");
    } catch (const terrabake::Error& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}

// What people type. The input is taken as the value of an option that its first byte picks, as a --config file, and
// as a material set, which is read without opening its images.
#include "bake/options.h"
#include "bake/recipe.h"
#include "fuzz/fuzzing.h"
#include "material/material_set.h"
#include "read/settings_file.h"
#include "support/scratch_folder.h"

using namespace terrabake;

extern "C" int LLVMFuzzerInitialize(int*, char***) {
    std::vector<std::string> seeds{"size = \"100x60cm\"\nmax_triangles = 80000\ninvert = true\nrange = \"-5:1e3\"\n"};
    seeds.emplace_back("[a.'b'.\"c\"] # .\nd = {e.f = [[1.5], '''g.'''], h = \"\"\"\\\"\"\"\"}\n");
    for (std::size_t i = 0; i < recipe_options().size(); ++i) {
        for (const char* value : {"1.5M", "0.1%", "12x3in", "0.8:1.2", "#98fb98:008000", "3x2:u16be"}) {
            seeds.push_back(static_cast<char>(i) + std::string(value));
        }
    }
    fuzz::write_seeds(seeds);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size == 0) return 0;
    const std::string text(reinterpret_cast<const char*>(data), size);
    const Option& option = recipe_options()[data[0] % recipe_options().size()];
    SettingsTable table;
    table.settings[std::string(option.name)].text = text.substr(1);
    fuzz::allowing_errors([&] { make_recipe(table); });
    if (text.find('=') == std::string::npos) return 0;

    static const test::ScratchFolder folder;
    const std::filesystem::path file = folder.write("typed.toml", text);
    fuzz::allowing_errors([&] { make_recipe(read_settings_file(file, recipe_schema())); });
    fuzz::allowing_errors([&] { material_set_files(file.string()); });
    std::filesystem::remove(file);
    return 0;
}

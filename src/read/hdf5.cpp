#include "read/hdf5.h"

#include <cstdint>
#include <string>
#include <vector>

#include "read/gdal_dataset.h"
#include "read/path_screen.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

// The HDF5 library, 1.10 or later, that GDAL has loaded.
struct Hdf5Library {
    using Id = std::int64_t;
    using Visitor = int (*)(Id group, const char* name, const int* link_type, void* context);
    using AttributeVisitor = int (*)(Id object, const char* name, const void* facts, void* context);

    Hdf5Library() {
        TERRABAKE_BIND_GDAL(*this, H5Eset_auto2);
        TERRABAKE_BIND_GDAL(*this, H5Fopen);
        TERRABAKE_BIND_GDAL(*this, H5Dopen2);
        TERRABAKE_BIND_GDAL(*this, H5Dget_create_plist);
        TERRABAKE_BIND_GDAL(*this, H5Pget_external_count);
        TERRABAKE_BIND_GDAL(*this, H5Pget_layout);
        TERRABAKE_BIND_GDAL(*this, H5Idec_ref);
        TERRABAKE_BIND_GDAL(*this, H5Oopen);
        TERRABAKE_BIND_GDAL(*this, H5Aiterate2);
        TERRABAKE_BIND_GDAL(*this, H5Aopen);
        TERRABAKE_BIND_GDAL(*this, H5Aget_type);
        TERRABAKE_BIND_GDAL(*this, H5Aget_space);
        TERRABAKE_BIND_GDAL(*this, H5Aread);
        TERRABAKE_BIND_GDAL(*this, H5Tget_class);
        TERRABAKE_BIND_GDAL(*this, H5Tis_variable_str);
        TERRABAKE_BIND_GDAL(*this, H5Tget_size);
        TERRABAKE_BIND_GDAL(*this, H5Sget_simple_extent_npoints);
        TERRABAKE_BIND_GDAL(*this, H5free_memory);
        void* visit = find_in_gdal("H5Lvisit2");
        H5Lvisit = reinterpret_cast<decltype(H5Lvisit)>(visit ? visit : require_of_gdal("H5Lvisit"));
    }

    int (*H5Eset_auto2)(Id stack, void* printer, void* context){};
    Id (*H5Fopen)(const char* name, unsigned flags, Id access){};
    Id (*H5Dopen2)(Id group, const char* name, Id access){};
    Id (*H5Dget_create_plist)(Id dataset){};
    int (*H5Pget_external_count)(Id properties){};
    int (*H5Pget_layout)(Id properties){};
    Id (*H5Oopen)(Id group, const char* name, Id access){};
    int (*H5Aiterate2)(Id object, int index, int order, std::uint64_t* start, AttributeVisitor visitor,
                       void* context){};
    Id (*H5Aopen)(Id object, const char* name, Id access){};
    Id (*H5Aget_type)(Id attribute){};
    Id (*H5Aget_space)(Id attribute){};
    int (*H5Aread)(Id attribute, Id type, void* values){};
    int (*H5Tget_class)(Id type){};
    int (*H5Tis_variable_str)(Id type){};
    std::size_t (*H5Tget_size)(Id type){};
    std::int64_t (*H5Sget_simple_extent_npoints)(Id space){};
    int (*H5free_memory)(void* memory){};
    int (*H5Idec_ref)(Id any){};
    int (*H5Lvisit)(Id group, int index, int order, Visitor visitor, void* context){};
};

struct Hdf5Search {
    Hdf5Library hdf5;
    PathScreen screen;
};

// Negative where it cannot be read.
int screen_text(Hdf5Search& search, Hdf5Library::Id attribute, Hdf5Library::Id type, std::int64_t count) {
    constexpr double longest_attribute = 16 << 20;
    const Hdf5Library& hdf5 = search.hdf5;
    const std::size_t size = hdf5.H5Tget_size(type);
    if (count < 0 || static_cast<double>(count) * static_cast<double>(size) > longest_attribute) return -1;
    if (count == 0) return 0;
    // GDAL joins several strings with commas.
    if (hdf5.H5Tis_variable_str(type) > 0) {
        std::vector<char*> strings(count);
        if (hdf5.H5Aread(attribute, type, static_cast<void*>(strings.data())) < 0) return -1;
        for (char* text : strings) {
            search.screen.feed(std::string(text ? text : "") + ',');
            hdf5.H5free_memory(text);
        }
    } else {
        std::string text(count * size, '\0');
        if (hdf5.H5Aread(attribute, type, text.data()) < 0) return -1;
        std::erase(text, '\0');
        search.screen.feed(text);
    }
    search.screen.feed({"\0", 1});
    return 0;
}

int screen_attribute(Hdf5Library::Id object, const char* name, const void*, void* context) {
    constexpr int string_class = 3;
    Hdf5Search& search = *static_cast<Hdf5Search*>(context);
    const Hdf5Library& hdf5 = search.hdf5;
    const Hdf5Library::Id attribute = hdf5.H5Aopen(object, name, 0);
    if (attribute < 0) return -1;
    const Hdf5Library::Id type = hdf5.H5Aget_type(attribute);
    const Hdf5Library::Id space = hdf5.H5Aget_space(attribute);
    const int result = hdf5.H5Tget_class(type) == string_class
                           ? screen_text(search, attribute, type, hdf5.H5Sget_simple_extent_npoints(space))
                           : 0;
    for (const Hdf5Library::Id id : {space, type, attribute}) hdf5.H5Idec_ref(id);
    return result;
}

bool screen_attributes(Hdf5Search& search, Hdf5Library::Id group, const char* name) {
    const Hdf5Library::Id object = search.hdf5.H5Oopen(group, name, 0);
    if (object < 0) return false;
    const int result = search.hdf5.H5Aiterate2(object, 0, 0, nullptr, screen_attribute, &search);
    search.hdf5.H5Idec_ref(object);
    return result >= 0;
}

// 1 for an external link, external storage or a virtual dataset, each of which can name any file.
int leads_elsewhere(Hdf5Library::Id group, const char* name, const int* link_type, void* context) {
    constexpr int hard_link = 0;
    constexpr int soft_link = 1;
    constexpr int virtual_layout = 3;
    if (*link_type != hard_link) return *link_type == soft_link ? 0 : 1;
    Hdf5Search& search = *static_cast<Hdf5Search*>(context);
    const Hdf5Library& hdf5 = search.hdf5;
    if (!screen_attributes(search, group, name)) return -1;
    const Hdf5Library::Id dataset = hdf5.H5Dopen2(group, name, 0);
    if (dataset < 0) return 0;
    const Hdf5Library::Id properties = hdf5.H5Dget_create_plist(dataset);
    const bool is_inside =
        hdf5.H5Pget_external_count(properties) == 0 && hdf5.H5Pget_layout(properties) != virtual_layout;
    hdf5.H5Idec_ref(properties);
    hdf5.H5Idec_ref(dataset);
    return is_inside ? 0 : 1;
}

}  // namespace

void check_hdf5(const std::filesystem::path& path) {
    Hdf5Search search;
    const Hdf5Library& hdf5 = search.hdf5;
    // It would print its errors, on each thread that has not said otherwise.
    hdf5.H5Eset_auto2(0, nullptr, nullptr);
    const Hdf5Library::Id file = hdf5.H5Fopen(name_for_gdal(path).c_str(), 0, 0);
    if (file < 0) refuse_damaged("HDF5 cannot open it");
    const int verdict = screen_attributes(search, file, "/") ? hdf5.H5Lvisit(file, 0, 0, leads_elsewhere, &search) : -1;
    hdf5.H5Idec_ref(file);
    search.screen.check();
    if (verdict < 0) refuse_damaged("HDF5 cannot list it");
    if (verdict > 0) {
        throw Error(
            "it keeps data in other files, which are not followed; if you trust it, convert it with gdal_translate");
    }
}

}  // namespace terrabake

#include "read/geopackage.h"

#include <fmt/format.h>

#include <memory>
#include <string>

#include "read/formats.h"
#include "read/gdal_dataset.h"
#include "read/path_screen.h"

namespace terrabake {
namespace {

// The SQLite that GDAL has loaded.
struct SqliteLibrary {
    SqliteLibrary() {
        TERRABAKE_BIND_GDAL(*this, sqlite3_open_v2);
        TERRABAKE_BIND_GDAL(*this, sqlite3_exec);
        TERRABAKE_BIND_GDAL(*this, sqlite3_close);
    }

    using Visitor = int (*)(void* context, int columns, char** values, char** names);

    int (*sqlite3_open_v2)(const char* name, void** database, int flags, const char* file_system){};
    int (*sqlite3_exec)(void* database, const char* query, Visitor visitor, void* context, char** error){};
    int (*sqlite3_close)(void* database){};
};

// Immutable, so that SQLite takes no lock and leaves no file beside it. GDAL is shown no log either.
std::string sqlite_address(const std::filesystem::path& path) {
    std::string address = "file:";
    for (const unsigned char c : name_for_gdal(path)) address += fmt::format("%{:02X}", c);
    return address + "?immutable=1";
}

int screen_row(void* screen, int columns, char** values, char**) {
    for (int i = 0; i < columns; ++i) {
        if (values[i]) static_cast<PathScreen*>(screen)->feed(std::string(values[i]) + '\0');
    }
    return 0;
}

int count_row(void* rows, int, char**, char**) {
    ++*static_cast<int*>(rows);
    return 0;
}

}  // namespace

void check_geopackage(const std::filesystem::path& path) {
    if (!head_of(path).starts_with("SQLite format 3")) return;
    constexpr int read_only_by_address = 0x41;
    const SqliteLibrary sqlite;
    void* database = nullptr;
    const int failure = sqlite.sqlite3_open_v2(sqlite_address(path).c_str(), &database, read_only_by_address, nullptr);
    const std::unique_ptr<void, int (*)(void*)> owner(database, sqlite.sqlite3_close);
    const auto run = [&](const char* query, SqliteLibrary::Visitor visitor, void* context) {
        return failure == 0 && sqlite.sqlite3_exec(database, query, visitor, context, nullptr) == 0;
    };
    const auto finds = [&](const std::string& condition) {
        int rows = 0;
        const std::string query = "SELECT 1 FROM sqlite_master WHERE lower(name) = 'gpkg_spatial_ref_sys'" + condition;
        if (!run(query.c_str(), count_row, &rows)) refuse_damaged("SQLite cannot read it");
        return rows > 0;
    };
    // A view or a virtual table could answer GDAL otherwise.
    if (finds(" AND sql NOT LIKE 'create table%'")) refuse_damaged("its coordinate systems are in no plain table");
    PathScreen screen;
    if (!run("SELECT * FROM gpkg_spatial_ref_sys", screen_row, &screen) && finds(""))
        refuse_damaged("SQLite cannot read it");
    screen.check();
}

}  // namespace terrabake

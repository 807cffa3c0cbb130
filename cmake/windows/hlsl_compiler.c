// A stand-in for fxc on Linux, over vkd3d's HLSL compiler. It takes those of fxc's options that the build uses:
//
//     hlsl-compiler -T PROFILE -E ENTRY [-D NAME]... [-I FOLDER] (-Fh HEADER -Vn NAME | -Fo BYTECODE) SOURCE
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vkd3d_shader.h>

const char* const vkd3d_dbg_env_name = "VKD3D_SHADER_DEBUG";

enum { max_macros = 16 };

static bool read_code(const char* path, struct vkd3d_shader_code* code) {
    FILE* file = fopen(path, "rb");
    if (!file) return false;
    char* text = NULL;
    size_t capacity = 0;
    const ssize_t size = getdelim(&text, &capacity, '\0', file);
    fclose(file);
    *code = (struct vkd3d_shader_code){text, size};
    return size >= 0;
}

static int open_include(const char* name, bool local, const char* parent, void* folders,
                        struct vkd3d_shader_code* out) {
    bool found = false;
    for (const char** folder = folders; *folder && !found; ++folder) {
        char* path = NULL;
        found = asprintf(&path, "%s/%s", *folder, name) >= 0 && read_code(path, out);
        free(path);
    }
    return found ? VKD3D_OK : VKD3D_ERROR;
}

static void close_include(const struct vkd3d_shader_code* code, void* folders) {
    free((void*)code->code);
}

static bool write_code(const char* path, const char* array_name, const struct vkd3d_shader_code* code) {
    FILE* file = fopen(path, "wb");
    if (!file) return false;
    if (array_name) {
        const unsigned char* bytes = code->code;
        fprintf(file, "const BYTE %s[] = {", array_name);
        for (size_t i = 0; i < code->size; ++i) fprintf(file, i % 24 ? "%u," : "\n%u,", bytes[i]);
        fputs("\n};\n", file);
    } else {
        fwrite(code->code, 1, code->size, file);
    }
    const bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

int main(int argc, char** argv) {
    const char* source = argv[argc - 1];
    const char* output = NULL;
    const char* array_name = NULL;
    const char* folders[] = {dirname(strdup(source)), NULL, NULL};
    struct vkd3d_shader_macro macros[max_macros];
    struct vkd3d_shader_preprocess_info preprocess = {.type = VKD3D_SHADER_STRUCTURE_TYPE_PREPROCESS_INFO,
                                                      .macros = macros,
                                                      .pfn_open_include = open_include,
                                                      .pfn_close_include = close_include,
                                                      .include_context = folders};
    struct vkd3d_shader_hlsl_source_info hlsl = {.type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO,
                                                 .next = &preprocess};
    for (int i = 1; i + 2 < argc; i += 2) {
        const char* value = argv[i + 1];
        if (strcmp(argv[i], "-T") == 0) {
            hlsl.profile = value;
        } else if (strcmp(argv[i], "-E") == 0) {
            hlsl.entry_point = value;
        } else if (strcmp(argv[i], "-I") == 0) {
            folders[1] = value;
        } else if (strcmp(argv[i], "-Vn") == 0) {
            array_name = value;
        } else if (strcmp(argv[i], "-Fh") == 0 || strcmp(argv[i], "-Fo") == 0) {
            output = value;
        } else if (strcmp(argv[i], "-D") == 0 && preprocess.macro_count < max_macros) {
            macros[preprocess.macro_count++] = (struct vkd3d_shader_macro){value, "1"};
        } else {
            fprintf(stderr, "hlsl-compiler: unexpected option %s\n", argv[i]);
            return 2;
        }
    }
    if (!hlsl.profile || !hlsl.entry_point || !output) {
        fputs("hlsl-compiler: give -T, -E, and -Fh or -Fo, then the source file\n", stderr);
        return 2;
    }

    struct vkd3d_shader_compile_info job = {.type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
                                            .next = &hlsl,
                                            .source_type = VKD3D_SHADER_SOURCE_HLSL,
                                            .target_type = VKD3D_SHADER_TARGET_DXBC_TPF,
                                            .log_level = VKD3D_SHADER_LOG_WARNING,
                                            .source_name = source};
    if (!read_code(source, &job.source)) {
        perror(source);
        return 1;
    }
    struct vkd3d_shader_code bytecode;
    char* messages = NULL;
    const int result = vkd3d_shader_compile(&job, &bytecode, &messages);
    for (const char* line; (line = strsep(&messages, "\n"));) {
        // That hint is for fxc; vkd3d keeps every branch anyway.
        if (*line && !strstr(line, "Unhandled attribute 'branch'")) fprintf(stderr, "%s\n", line);
    }
    if (result != VKD3D_OK) return 1;
    if (!write_code(output, array_name, &bytecode)) {
        perror(output);
        return 1;
    }
    return 0;
}

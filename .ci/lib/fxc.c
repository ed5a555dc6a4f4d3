// fxc.exe DLL FILE...: compiles each HLSL file with the d3dcompiler_47.dll that is given, for shader model 5.1, as
// wgpu does. A file is named SHADER.ENTRY_POINT.hlsl, and the entry point `vertex` is the only one of its stage.
#define COBJMACROS
#include <d3dcompiler.h>
#include <stdio.h>
#include <wchar.h>

typedef __typeof__(&D3DCompileFromFile) Compile;

static int compiles(Compile compile, const wchar_t *path) {
    char entry_point[100] = "";
    swscanf(wcschr(wcsrchr(path, L'/'), L'.'), L".%99h[^.]", entry_point);
    const char *profile = strcmp(entry_point, "vertex") ? "ps_5_1" : "vs_5_1";
    ID3DBlob *code = NULL, *messages = NULL;
    if (SUCCEEDED(compile(path, NULL, NULL, entry_point, profile, D3DCOMPILE_ENABLE_STRICTNESS, 0, &code, &messages))) {
        return 1;
    }
    fprintf(stderr, "%ls: %s\n", path, messages ? (char *)ID3D10Blob_GetBufferPointer(messages) : "cannot be read");
    return 0;
}

int wmain(int count, wchar_t **arguments) {
    Compile compile = (Compile)GetProcAddress(LoadLibraryW(arguments[1]), "D3DCompileFromFile");
    if (!compile) {
        fprintf(stderr, "cannot load %ls\n", arguments[1]);
        return 1;
    }
    int compiled = 0;
    for (int nth = 2; nth < count; nth++) {
        compiled += compiles(compile, arguments[nth]);
    }
    printf("FXC has compiled %d of %d entry points\n", compiled, count - 2);
    return compiled == 0 || compiled < count - 2;
}

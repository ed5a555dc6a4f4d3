// node tint.mjs DAWN SHADER...: compiles each shader with Tint, and fails on any error or warning.
import { readFileSync } from "node:fs";

const [dawn, ...paths] = process.argv.slice(2);
const { create } = await import(`${dawn}/index.js`);
const gpu = create(["backend=null"]);
const device = await (await gpu.requestAdapter()).requestDevice();

async function complaintsAbout(code) {
    device.pushErrorScope("validation");
    const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
    await device.popErrorScope();
    const lines = code.split("\n");
    return [...messages].map(({ message, lineNum }) => `${message}\n    ${lines[lineNum - 1]?.trim()}`);
}

let isSound = paths.length > 0;
// naga takes this, and WGSL does not.
if ((await complaintsAbout("const mixed = 1u | 2u << 3u;")).length === 0) {
    console.error("Tint took a shader that is not WGSL");
    isSound = false;
}
for (const path of paths) {
    for (const complaint of await complaintsAbout(readFileSync(path, "utf8"))) {
        console.error(`${path}: ${complaint}`);
        isSound = false;
    }
}
console.log(`Tint has read ${paths.length} shaders`);
process.exit(isSound ? 0 : 1);

#![no_main]

use std::fs;

use raypick_fuzz::{Format, read};

const OBJ: &[u8] =
    b"mtllib fuzzed.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = std::env::temp_dir().join(format!("raypick-fuzz-{}", std::process::id()));
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("fuzzed.mtl"), bytes).unwrap();
    read(OBJ, Format::Obj, Some(&folder));
});

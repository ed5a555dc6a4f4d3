//! Which files a model may read. Its buffers are shown as coordinates, so a model from a stranger could otherwise
//! bring any of the user's files onto the screen, or into an answer that is passed on.

use std::path::Path;

use super::Result;

const PICTURE_EXTENSIONS: &[&str] = &[
    "avif", "basis", "bmp", "dds", "exr", "gif", "hdr", "jfif", "jpeg", "jpg", "ktx", "ktx2",
    "png", "psd", "tga", "tif", "tiff", "webp",
];

/// What a model names a file as.
#[derive(Clone, Copy, Debug)]
pub enum FileKind {
    Buffer,
    MaterialLibrary,
    Picture,
}

impl FileKind {
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Buffer => &["bin"],
            Self::MaterialLibrary => &["mtl"],
            Self::Picture => PICTURE_EXTENSIONS,
        }
    }

    fn in_words(self) -> &'static str {
        match self {
            Self::Buffer => "a .bin file is read as a buffer",
            Self::MaterialLibrary => "an .mtl file is read for materials",
            Self::Picture => "a file that is named as a picture is read as a texture",
        }
    }
}

/// Refuses a file that is neither named as its kind nor in one of the model's folders. All paths are canonical, so
/// that a symbolic link counts as what it leads to.
pub fn check(
    file: &Path,
    kind: FileKind,
    model_folders: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    let extension = file.extension().unwrap_or_default();
    if kind.extensions().iter().any(|known| extension.eq_ignore_ascii_case(known)) {
        return Ok(());
    }
    let mut place = "it lies outside the model's folder";
    for folder in model_folders {
        let Ok(below) = file.strip_prefix(folder) else { continue };
        // A model that is saved in the home folder has `.ssh` below it.
        if !below.iter().any(|step| step.as_encoded_bytes().starts_with(b".")) {
            return Ok(());
        }
        place = "it is hidden";
    }
    bail!(Unsupported, "{place}, and there only {}", kind.in_words())
}

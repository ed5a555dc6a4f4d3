//! Starts the program.

fn main() -> std::process::ExitCode {
    // Graphics drivers look for Wayland even with no window, and libwayland prints an error if this is
    // not set, as in a container or over SSH. Under a device no socket can be found.
    const RUNTIME_FOLDER: &str = "XDG_RUNTIME_DIR";
    let is_set =
        std::env::var_os(RUNTIME_FOLDER).is_some_and(|it| std::path::Path::new(&it).has_root());
    if cfg!(target_os = "linux") && !is_set {
        // SAFETY: there is no other thread yet.
        unsafe { std::env::set_var(RUNTIME_FOLDER, "/dev/null") };
    }
    raypick::app::cli::run()
}

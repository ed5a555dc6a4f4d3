//! Starts the program.

fn main() -> std::process::ExitCode {
    raypick::app::cli::run()
}

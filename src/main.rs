//! The `gridbatch` command. All of it lives in the library.

fn main() -> std::process::ExitCode {
    gridbatch::run_command()
}

fn main() -> std::process::ExitCode {
    banz::programs::run_as_hook().unwrap_or_else(banz::cli::main)
}

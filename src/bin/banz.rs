fn main() -> std::process::ExitCode {
    banz::cli::main()
}

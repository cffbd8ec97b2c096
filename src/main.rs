//! The `puzzlebench` command.

fn main() -> std::process::ExitCode {
    puzzlebench::main(puzzlebench::Registry::builtin())
}

//! The `winnable` command, with the built-in games.

fn main() -> std::process::ExitCode {
    winnable::main(winnable::Games::built_in())
}

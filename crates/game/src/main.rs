//! The `ravelin-game` command.

fn main() -> std::process::ExitCode {
    ravelin_game::run(ravelin::sandbox())
}

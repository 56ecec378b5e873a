//! The whole `ravelin` command line, for this game.

fn main() -> std::process::ExitCode {
    ravelin::run(rounds::game())
}

//! The `ravelin` command.

fn main() -> std::process::ExitCode {
    ravelin::run(ravelin::sandbox())
}

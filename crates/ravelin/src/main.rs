//! The `ravelin` command.

/// A full server's tick is about a sixth shorter with it than with glibc's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    ravelin::run(ravelin::sandbox())
}

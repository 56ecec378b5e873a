//! The allocator that `ravelin` has, so that the figures are a real server's.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

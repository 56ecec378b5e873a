//! `luau-check DEFINITIONS SCRIPT...` prints each type error and lint, and fails if there is any.

use luau_analyze::{Checker, Diagnostic};
use std::error::Error;
use std::fs::read_to_string;
use std::process::ExitCode;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let paths = Vec::from_iter(std::env::args().skip(1));
    let Some((definitions, scripts)) = paths.split_first() else {
        return Err("usage: luau-check DEFINITIONS SCRIPT...".into());
    };
    let mut checker = Checker::new()?;
    checker.add_definitions(&read_to_string(definitions)?)?;
    let mut is_clean = true;
    for path in scripts {
        for Diagnostic { line, message, .. } in checker.check(&read_to_string(path)?)?.diagnostics {
            println!("{path}:{}: {message}", line + 1);
            is_clean = false;
        }
    }
    Ok(if is_clean { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

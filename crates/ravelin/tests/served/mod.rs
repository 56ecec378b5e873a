//! The real `ravelin` command as a process.
#![allow(dead_code, reason = "each test file uses a part")]

use ravelin::hub::Invite;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

pub fn ravelin(verb: &str, data: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ravelin"));
    command.args([verb, "--data"]).arg(data).args(arguments);
    command
}

pub struct Served {
    pub process: Child,
    pub invite: Invite,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Served {
    pub fn start(data: &Path, arguments: &[&str]) -> Self {
        let mut command = ravelin("serve", data, &["--listen", "127.0.0.1:0", "--view", "1"]);
        let command = command
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut process = command.spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let invite = lines
            .by_ref()
            .map_while(Result::ok)
            .find_map(|it| it.strip_prefix("invite: ")?.parse().ok());
        Self { process, invite: invite.expect("the server starts"), lines }
    }

    pub fn command(&mut self, line: &str) -> String {
        writeln!(self.process.stdin.as_ref().unwrap(), "{line}").unwrap();
        self.lines.next().unwrap().unwrap()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

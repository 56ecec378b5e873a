//! What the command says about itself.

fn ravelin(arguments: &[&str]) -> String {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_ravelin")).args(arguments).output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

#[test]
fn every_command_has_an_example_and_is_completed_by_every_shell() {
    let help = ravelin(&["--help"]);
    let lines = help.lines().skip_while(|it| *it != "Commands:").skip(1);
    let commands = Vec::from_iter(lines.map_while(|it| it.split_whitespace().next()));
    assert!(commands.len() > 10, "{help}");
    let scripts = ["bash", "zsh", "fish", "powershell"].map(|it| ravelin(&["completions", it]));
    for command in commands.into_iter().filter(|it| *it != "help") {
        assert!(
            ravelin(&[command, "--help"]).contains(&format!(": ravelin {command} ")),
            "{command}"
        );
        assert!(scripts.iter().all(|it| it.contains(command)), "{command}");
    }
}

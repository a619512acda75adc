//! `script` gives the command a terminal.

use crate::scratch::Scratch;

#[test]
#[cfg(target_os = "linux")]
fn a_long_run_draws_its_progress_on_a_terminal() {
    let scratch = Scratch::new();
    // The pipe stays open until the bar has been seen.
    scratch.write("feed", "until grep -qs cases screen; do echo '@\n$'; sleep 0.05; done");
    scratch.ok("timeout 120 script -qfec 'stty cols 80 rows 24; sh feed | TERM=xterm gridbatch solve --puzzle killbots > answers' screen");
    let screen = scratch.read("screen");
    assert!(
        screen.contains(" cases  ") && screen.contains("B/s") && screen.contains("\x1b[2K"),
        "{screen:?}"
    );
    assert!(scratch.read("answers").lines().all(|line| line == "0"));
}

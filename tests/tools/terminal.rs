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

#[test]
#[cfg(target_os = "linux")]
fn a_pipeline_from_gen_draws_one_bar() {
    let scratch = Scratch::new();
    // The dump trickles through until a bar has been seen, and then flows. Only `gen` could know a time left.
    scratch
        .write("slowly", "until grep -qs B/s screen; do head -c 65536; sleep 0.05; done; head -c 30000000");
    let pipeline = "gridbatch gen killbots --size 1TB | sh slowly | gridbatch solve > answers";
    scratch.run(&format!("TERM=xterm timeout 120 script -qfec 'stty cols 80 rows 24; {pipeline}' screen"));
    let screen = scratch.read("screen");
    assert!(screen.contains(" cases") && !screen.contains(" left"), "{screen:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn the_bar_of_a_folder_has_a_total_and_names_the_file() {
    let scratch = Scratch::new();
    scratch.ok(
        "mkdir t; gridbatch gen killbots --side 2 --count 300000 -o t/one.in.gz; cp t/one.in.gz t/two.in.gz",
    );
    // A slow reader holds the run up until the bar has been seen.
    scratch.write("slowly", "until grep -qs left screen; do head -c 65536; sleep 0.05; done");
    let pipeline = "gridbatch solve t --format csv | sh slowly > answers";
    scratch.ok(&format!("TERM=xterm timeout 120 script -qfec 'stty cols 100 rows 24; {pipeline}' screen"));
    let bytes = 2 * scratch.path("t/one.in.gz").metadata().unwrap().len();
    let (screen, total) = (scratch.read("screen"), format!("/{}", indicatif::DecimalBytes(bytes)));
    assert!(screen.contains(&total) && screen.contains(" left  one.in.gz  "), "{screen:?}");
}

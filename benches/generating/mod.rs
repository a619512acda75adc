//! The speed targets of `gen --where`: whole runs of the command, on two threads.

use std::process::{Command, Stdio};

use criterion::{BenchmarkGroup, Criterion, SamplingMode, Throughput, measurement::WallTime};
use gridbatch::Puzzle;

fn gridbatch(words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gridbatch"));
    command.args(words.split(' ')).arg("-j2").stdout(Stdio::null());
    command
}

fn run(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?}");
}

fn group<'a>(criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    group
}

/// The target is ten times as many cases a second as waiting for them gives. One is enough to wait for.
pub fn rare_answers(criterion: &mut Criterion) {
    let mut group = group(criterion, "gen-rare-answers");
    group.throughput(Throughput::Elements(20)).bench_function("built", |bencher| {
        bencher.iter(|| run(&mut gridbatch("gen killbots --where answer>=100 --count 20")));
    });
    group.throughput(Throughput::Elements(1)).bench_function("waited-for", |bencher| {
        bencher.iter(|| {
            let mut source = gridbatch("gen killbots --size 50GB").stdout(Stdio::piped()).spawn().unwrap();
            run(gridbatch("extract - --where answer>=100 --limit 1").stdin(source.stdout.take().unwrap()));
            assert!(source.wait().unwrap().success());
        });
    });
}

/// The target for each `where` is half as many bytes a second as the `plain` before it.
pub fn sizes_and_counts(criterion: &mut Criterion) {
    let mut group = group(criterion, "gen-sizes-and-counts");
    group.throughput(Throughput::Bytes(16_000_000));
    for (name, plain, conditions) in [
        ("row", "killbots", "--where rows=1 --where cols>=900"),
        ("density", "killbots --side 100", "--where robots>=8000 --where junk=0"),
        ("narrow", "fenceposts", "--where cols<=10"),
        ("candidates", "fenceposts", "--where candidates>=10"),
        ("short-duel", "knights --side 10", "--where commands<=5 --where knights=2"),
    ] {
        for (kind, flags) in [("plain", plain.to_owned()), ("where", format!("{plain} {conditions}"))] {
            group.bench_function(format!("{name}-{kind}"), |bencher| {
                bencher.iter(|| run(&mut gridbatch(&format!("gen {flags} --size 16MB"))));
            });
        }
    }
}

/// The target is 100,000 cases in 30 s, or 3,334 a second. The answers go up to twice the profile's median, or 15.
pub fn even_answers(criterion: &mut Criterion) {
    let mut group = group(criterion, "gen-even-answers");
    group.throughput(Throughput::Elements(2000));
    for &puzzle in Puzzle::ALL {
        let max = if puzzle == Puzzle::Killbots { 30 } else { 15 };
        let words = format!("gen {puzzle} --side 12 --where answer>=0 --where answer<={max} --count 2000");
        group.bench_function(puzzle.name(), |bencher| bencher.iter(|| run(&mut gridbatch(&words))));
    }
}

//! Criterion benchmarks of the scanner and of each solver, on generated cases that fit the cache, and of `gen --where`.

mod generating;

use std::{hint::black_box, path::Path, process::Command};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use gridbatch::{Dump, Engine, Puzzle};
use tempfile::NamedTempFile;

/// A profile's name, and the sides if they are not the profile's own.
type Workload = (&'static str, Option<&'static str>);

/// The length comes from the library, so that a new puzzle cannot be left out.
const WORKLOADS: [(&str, &[Workload]); Puzzle::ALL.len()] = [
    (
        "killbots",
        &[
            ("dense", None),
            ("swarm", None),
            ("sparse", None),
            ("parade", None),
            ("parade", Some("2000")),
            ("small", None),
            ("mixed", Some("1-8")),
            ("strips", None),
        ],
    ),
    ("fenceposts", &[("large", None), ("small", None)]),
    ("knights", &[("contest", None), ("chains", None), ("huge", None)]),
];

fn generate(puzzle: &str, options: &[&str]) -> (NamedTempFile, Throughput) {
    let dump = NamedTempFile::new().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_gridbatch"));
    assert!(
        command
            .args(["gen", puzzle])
            .args(options)
            .stdout(dump.reopen().unwrap())
            .status()
            .unwrap()
            .success()
    );
    let bytes = dump.as_file().metadata().unwrap().len();
    (dump, Throughput::Bytes(bytes))
}

fn total(dump: Dump) -> u64 {
    dump.answers().unwrap().map(|answer| answer.unwrap().value).sum()
}

fn mapped(path: &Path) -> Dump {
    Dump::open(black_box(path)).unwrap()
}

/// The cases are tiny, so the time goes to cutting, merging and handing on.
fn scanner(criterion: &mut Criterion) {
    let (dump, bytes) = generate("fenceposts", &["--side", "1-4", "--size", "8MB"]);
    let mut group = criterion.benchmark_group("scanner");
    group.throughput(bytes);
    group.bench_function("mapped", |bencher| bencher.iter(|| total(mapped(dump.path()))));
    group.bench_function("read", |bencher| {
        bencher.iter(|| total(Dump::from_reader(dump.reopen().unwrap()).unwrap()));
    });
}

fn solvers(criterion: &mut Criterion) {
    for (puzzle, workloads) in WORKLOADS {
        let mut group = criterion.benchmark_group(puzzle);
        for &(profile, sides) in workloads {
            let mut options = vec!["--profile", profile, "--size", "8MB"];
            options.extend(sides.into_iter().flat_map(|sides| ["--side", sides]));
            let name = sides.map_or(profile.to_owned(), |sides| format!("{profile}-{sides}"));
            let (dump, bytes) = generate(puzzle, &options);
            group.throughput(bytes);
            group.bench_function(name, |bencher| bencher.iter(|| total(mapped(dump.path()).threads(1))));
        }

        let (dump, bytes) = generate(puzzle, &["--size", "200kB"]);
        let on = |engine| total(mapped(dump.path()).engine(engine));
        assert_eq!(on(Engine::Fast), on(Engine::Reference));
        group.throughput(bytes);
        group.bench_function("mixed", |bencher| bencher.iter(|| on(Engine::Fast)));
        group.bench_function("mixed-reference", |bencher| bencher.iter(|| on(Engine::Reference)));
    }
}

criterion_group!(
    benches,
    scanner,
    solvers,
    generating::rare_answers,
    generating::sizes_and_counts,
    generating::even_answers
);
criterion_main!(benches);

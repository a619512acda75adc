//! The library, as another crate sees it.

use std::{
    io::{self, Cursor, Read},
    panic::{AssertUnwindSafe, catch_unwind},
};

use gridbatch::{Dump, Error, Generator, Puzzle, Solver};
use rayon::prelude::*;

/// Gives many cases, and then does this.
fn after_cases(end: fn() -> io::Result<usize>) -> impl Read + Send {
    struct End(fn() -> io::Result<usize>);

    impl Read for End {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            self.0()
        }
    }

    Cursor::new("+@+\n$\n".repeat(200_000) + "+@").chain(End(end))
}

#[test]
fn a_panic_in_the_reader_reaches_the_caller() {
    for threads in [1, 3] {
        let answers =
            Dump::from_reader(after_cases(|| panic!("mine"))).unwrap().threads(threads).answers().unwrap();
        let payload = catch_unwind(AssertUnwindSafe(|| answers.count())).unwrap_err();
        assert_eq!(payload.downcast_ref(), Some(&"mine"));
    }
}

#[test]
fn an_error_in_mid_stream_comes_after_the_whole_cases_and_ends_the_answers() {
    let reader = after_cases(|| Err(io::ErrorKind::TimedOut.into()));
    let mut answers: Vec<_> = Dump::from_reader(reader).unwrap().threads(3).answers().unwrap().collect();
    assert!(matches!(answers.pop(), Some(Err(Error::Io(error))) if error.kind() == io::ErrorKind::TimedOut));
    assert!(
        answers
            .into_iter()
            .map(|answer| answer.unwrap())
            .map(|it| (it.case, it.value))
            .eq((1..=200_000).map(|case| (case, 2)))
    );
}

#[test]
fn dropping_the_answers_lets_go_of_an_endless_reader() {
    struct Endless(#[expect(dead_code)] std::sync::mpsc::Sender<()>);

    impl Read for Endless {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let cases = buffer.as_chunks_mut().0;
            cases.fill(*b"@\n$\n");
            if cases.is_empty() { io::repeat(b'\n').read(buffer) } else { Ok(4 * cases.len()) }
        }
    }

    let (alive, dropped) = std::sync::mpsc::channel();
    let answers = Dump::from_reader(Endless(alive)).unwrap().threads(3).answers().unwrap();
    assert_eq!(answers.take(5).filter(Result::is_ok).count(), 5);
    assert!(dropped.recv().is_err());
}

#[test]
fn a_file_may_be_rewritten_once_its_answers_are_dropped() {
    let (file, text) =
        (tempfile::NamedTempFile::new().unwrap(), format!("@{}\n$\n", "+".repeat(999)).repeat(8000));
    for threads in [1, 2, 8, 8, 8] {
        std::fs::write(&file, &text).unwrap();
        let first = Dump::open(&file).unwrap().threads(threads).answers().unwrap().next();
        std::fs::write(&file, "").unwrap();
        assert_eq!(first.unwrap().unwrap().value, 999);
    }
}

#[test]
fn dumps_can_be_solved_inside_the_users_own_par_iter() {
    let text = "+@+\n$\n".repeat(60_000);
    let sum = |_| {
        Dump::from_slice(text.as_bytes()).answers().unwrap().map(|answer| answer.unwrap().value).sum::<u64>()
    };
    assert_eq!((0..8).into_par_iter().map(sum).sum::<u64>(), 8 * 120_000);
}

#[test]
fn zstd_is_read_or_refused_by_name() {
    // `@+` and `$`, in one frame that is not compressed.
    let frame = &b"\x28\xb5\x2f\xfd\x20\x05\x29\0\0@+\n$\n"[..];
    match Dump::from_reader(frame).unwrap().answers() {
        Ok(mut answers) => assert!(cfg!(feature = "zstd") && answers.next().unwrap().unwrap().value == 1),
        Err(error) => assert!(!cfg!(feature = "zstd") && error.to_string().contains("feature `zstd`")),
    }
}

#[test]
fn one_solver_takes_generated_cases_as_a_dump_of_them_does() {
    for &puzzle in Puzzle::ALL {
        assert_eq!(puzzle.name().to_uppercase().parse(), Ok(puzzle));
        let cases: Vec<_> = (0..20).map(|seed| gridbatch::generate(puzzle, seed)).collect();
        let (text, mut solver) = (cases.join("$\n") + "$\n", Solver::new(puzzle));
        let answers =
            Dump::from_slice(text.as_bytes()).answers().unwrap().map(|answer| answer.unwrap().value);
        assert!(answers.eq(cases.iter().map(|case| solver.solve(case).unwrap())));
        assert!(solver.solve(&text).is_err());
    }
    assert!("chess".parse::<Puzzle>().unwrap_err().to_string().contains("killbots, fenceposts"));
}

#[test]
fn a_last_grid_without_its_dollar_is_bad_and_a_whole_last_duel_is_not() {
    for (text, last) in
        [("@+\n$\n.@.\n", None), ("|-|\n$\n|-|\n", None), ("1 0 0\n0\n$\n1 0 0\n0\n", Some(0))]
    {
        let mut answers = Dump::from_slice(text.as_bytes()).answers().unwrap();
        assert_eq!(answers.by_ref().last().unwrap().ok().map(|answer| answer.value), last);
        assert!(answers.may_be_cut_off());
    }
}

#[test]
fn spelling_changes_no_field_but_the_bytes() {
    let mut solver = Solver::new(Puzzle::Killbots);
    for text in ["+@#\n*..\n", "+@# \r\n*.. \r\n$", "Title\n + @ #\n * . ."] {
        let fields = solver.fields(text).unwrap();
        assert_eq!((fields.answer, fields.rows, fields.cols, fields.bytes), (2, 2, 3, text.len()));
        assert_eq!([fields.count("junk"), fields.count("knights")], [Some(1), None]);
        assert_eq!(fields.hash, 0x6e59376eb48e46c8050922923279e44c);
    }
}

#[test]
fn a_generator_meets_its_conditions_or_says_why_not() {
    for &puzzle in Puzzle::ALL {
        let generator = Generator::new(puzzle).seed(3);
        assert_eq!(generator.case(1), Ok(gridbatch::generate(puzzle, 3)));

        let ordered = generator.clone().condition("rows=9").condition("answer=6");
        for case in ordered.cases(1..).unwrap().take(5) {
            let fields = Solver::new(puzzle).fields(case.unwrap()).unwrap();
            assert_eq!((fields.rows, fields.answer), (9, 6));
        }
        for (refused, cause) in [
            (generator.clone().condition("answer"), "expected a field"),
            (generator.clone().profile("none"), "has no profile 'none'"),
            (generator.clone().sides(0..=3), "1..=8192"),
            (ordered.sides(5..=8), "to be 5 to 8"),
        ] {
            assert!(refused.case(1).unwrap_err().to_string().contains(cause), "{cause}");
        }
        assert!(generator.case(0).is_err());
    }
}

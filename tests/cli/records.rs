//! Records are read back by `check` and by `--case @`.

use crate::scratch::Scratch;

/// The answers of `data/knights.in` are 3, 2 and 1.
const ALL_RIGHT: &str = "data/knights.in: ok: 3 cases: 3 right, 0 wrong, 0 missing\n";

#[test]
fn the_name_of_the_output_chooses_its_format() {
    let scratch = Scratch::new();
    for (name, format) in
        [("a.csv", "csv"), ("a.CSV.zst", "csv"), ("a.jsonl.gz", "jsonl"), ("csv.gz", "plain")]
    {
        let other = format!("{format}.{}", name.rsplit('.').next().unwrap());
        scratch.ok(&format!("mkdir -p other; gridbatch solve data --format {format} -o other/{other}"));
        scratch.ok(&format!("gridbatch solve data -o {name} && cmp {name} other/{other}"));
    }
    scratch.run("gridbatch solve data/knights.in --format plain -o a.csv; cat a.csv").prints("3\n2\n1\n");
}

#[test]
fn our_own_records_are_right_in_any_order_and_under_any_name() {
    let scratch = Scratch::new();
    scratch.write("t/=a,\"b.in", "@\n$\n+@+\n$\n").ok("cp data/*.in t; tar czf t.tgz t");
    for input in ["t", "t.tgz"] {
        for (format, reversed) in [("csv", "(sed 1q r; sed 1d r | sort -r)"), ("jsonl", "sort -r r")] {
            let report = format!("{input}: ok: 12 cases: 12 right, 0 wrong, 0 missing\n");
            scratch.ok(&format!("gridbatch solve {input} --format {format} > r; gzip < r > r.ans"));
            scratch.run(&format!("gridbatch check {input} r.ans")).code(0).prints(&report);
            scratch.run(&format!("{reversed} | gridbatch check {input} -")).code(0).prints(&report);
        }
    }
    scratch.run("gridbatch check ./t <(gridbatch solve t --format csv)").code(0).reports("12 right");
}

#[test]
fn records_as_other_programs_save_them_give_the_same_result() {
    let scratch = Scratch::new();
    for text in [
        "case,answer\n1,3\n2,2\n3,1",
        "\u{feff}Case;Answer\r\n3;1,0\r\n1;3,00\r\n;\r\n2;2\r\n",
        ",answer,case,note\n0,3.0,1.0,\"two\nlines\"\n1,2.0,2.0\n2,1.0,3.0,,\n",
        "sep=\t\nOur results\n\n\"case\"\t\"answer\"\r\n\"1\"\t\"3\"\r\n2\t2\r\n3\t1\r\n",
        "case,answer\n1.0e+00,3.000000000000000000e+00\n2,2\n3,1\n",
        "case,answer\r1,3\r2,2\r3,1\r",
        "case, answer, file\r\n1, 3, data/knights.in\r\n2, 2, data/knights.in\r\n3, 1, data/knights.in\r\n",
        "case,answer\n1,3\n\u{feff}case,answer\n2,2\n3,1\n",
        "\u{feff}\n{\"case\":\"2\",\"answer\":\"2\"}\r\n\n{\"Answer\":3.0,\"Case\":1,\"x\":[{}]}\n{\"case\":3,\"answer\":1}",
    ] {
        scratch.write("r", text).run("gridbatch check data/knights.in r").code(0).prints(ALL_RIGHT);
        scratch
            .run("gridbatch solve data/killbots.in --case @<(sed s/knights/killbots/g r)")
            .code(0)
            .prints("4\n2\n2\n");
    }
}

#[test]
fn right_wrong_and_missing_answers_are_counted() {
    let scratch = Scratch::new();
    scratch.write("r", "case,answer\n4,7\n2,\n1,4\n");
    scratch.run("gridbatch check data/killbots.in r").code(1).prints(
        "data/killbots.in: wrong: 4 cases: 1 right, 1 wrong, 2 missing
  case 4: expected 0, got 7
  case 2: expected 2, got no answer
  case 3: expected 2, got no answer
To extract or replay the first wrong case:
  gridbatch extract data/killbots.in --case 4
  gridbatch show data/killbots.in --case 4
",
    );
    for answer in ["3.5", "3.000", "-3", "3e-1", "nan", "three", "error", "18446744073709551619"] {
        scratch.write("r", format!("case,answer\n1,{answer}\n2,2\n3,1\n"));
        let ran = scratch.run("gridbatch check data/knights.in r").code(1);
        ran.reports("2 right, 1 wrong, 0 missing").reports(&format!("expected 3, got {answer}"));
    }
}

#[test]
fn a_line_that_fits_no_case_is_wrong_wherever_it_stands() {
    let scratch = Scratch::new();
    for (line, cause) in [
        ("data/knights.in,1,3", "case 1 of data/knights.in is given twice"),
        ("data/knights.in,4,1", "there is no case 4: data/knights.in has 3 cases"),
        ("data/knights.in,0,1", "there is no case 0"),
        ("data/knights.in,,1", "the record has no case number"),
        ("data/knights.in,2-3,1", "expected a case number, and found '2-3'"),
        ("other.in,2,2", "'other.in' is none of the inputs"),
        ("data/knights.in,2", "expected 3 columns, and found 2"),
        ("data/knights.in,2,2,5", "expected 3 columns, and found 4"),
    ] {
        for (place, line_end) in [(2, "\n"), (3, "\r\n"), (4, "\r")] {
            let mut lines =
                vec!["file,case,answer", "data/knights.in,1,3", "data/knights.in,2,2", "data/knights.in,3,1"];
            lines.insert(place, line);
            let ran =
                scratch.write("r", lines.join(line_end)).run("gridbatch check data/knights.in r").code(1);
            ran.reports("3 right, 0 wrong, 0 missing; 1 wrong line")
                .reports(&format!("r: line {}: {cause}", place + 1));
        }
    }
}

#[test]
fn records_that_would_need_a_guess_are_refused() {
    let scratch = Scratch::new();
    for (input, text, code, cause) in [
        ("data", "case,answer\n1,3\n", 2, "each record needs a `file`"),
        ("data/knights.in", "case,guess\n1,3\n", 2, "no `answer`"),
        ("data/knights.in", "id,answer\n1,3\n", 2, "no column `case`"),
        ("data/knights.in", "case,answer,Answer\n1,3,4\n", 2, "two columns `answer`"),
        (
            "data/knights.in",
            "file,case,answer\na,1,3\nb,2,2\nb,3,1\n",
            1,
            "line 3: the first record is of 'a'",
        ),
    ] {
        scratch
            .write("r", text)
            .run(&format!("gridbatch check {input} r"))
            .code(code)
            .prints("")
            .tells(cause);
    }
    scratch.write("r", "[{\"case\":1,\"answer\":3}]");
    scratch
        .run("gridbatch check data/knights.in r")
        .code(1)
        .reports("line 1: expected one whole JSON object");
}

#[test]
fn a_lone_input_may_have_had_another_name() {
    let script = "gridbatch solve --format csv < data/knights.in | gridbatch check data/knights.in -";
    Scratch::new().run(script).code(0).prints(ALL_RIGHT).tells("the records name '<stdin>'");
}

#[test]
fn text_round_the_records_is_reported_and_hides_no_answer() {
    let scratch = Scratch::new();
    for (format, edit) in
        [("jsonl", "1i ```json"), ("csv", "1a name,number,bytes,,,"), ("csv", "$a Total,,,,6,")]
    {
        scratch.ok(&format!(
            "gridbatch solve --format {format} < data/knights.in | sed '{}' > r",
            edit.replacen(' ', "\\\n", 1)
        ));
        scratch
            .run("gridbatch check data/knights.in r")
            .code(1)
            .reports("3 right, 0 wrong, 0 missing; 1 wrong line");
    }
}

#[test]
fn a_bad_case_ends_only_its_own_input() {
    let scratch = Scratch::new();
    scratch.write("t/1.in", "@\n$\n?\n$\n@\n$\n").write("t/2.in", "+@+\n$\n");
    scratch.run("gridbatch solve t --keep-going -o r.jsonl").code(1);
    let ran = scratch.run("gridbatch check t r.jsonl").code(1).tells("t/1.in:3:1");
    ran.prints("t: incomplete: 2 cases: 2 right, 0 wrong, 0 missing; 1 file not checked to the end\n");
    scratch.run("gridbatch check t r.jsonl --keep-going").code(1).reports("4 cases: 4 right");
    scratch.run("grep '\"error\"' r.jsonl | gridbatch extract t --case @-").code(0).prints("?\n$\n");
}

#[test]
fn the_mismatches_of_check_choose_their_cases() {
    let scratch = Scratch::new();
    scratch.ok(
        "gridbatch solve data --format csv | sed '/knights.in,2,/s/,2,$/,9,/; /killbots.in,1,/d; $p' > r",
    );
    scratch.run("gridbatch check data r --format jsonl | tee wrong").code(1).prints(
        r#"{"file":"data/knights.in","case":2,"expected":2,"got":"9","verdict":"wrong-answer"}
{"file":"data/knights.in","case":null,"expected":null,"got":"line 11: case 3 of data/knights.in is given twice","verdict":"extra-line"}
{"file":"data/killbots.in","case":1,"expected":4,"got":null,"verdict":"missing-answer"}
"#,
    );
    let ran = scratch.run("gridbatch solve data --case @wrong").code(0).prints("4\n2\n");
    ran.tells("skipped 1 record with no case number");
    scratch.run("grep extra wrong | gridbatch solve data --case @-").code(2).tells("none has a case number");
    scratch.run("head -c 20 wrong | gridbatch solve data --case @-").code(2).tells("line 1");
}

#[test]
fn records_that_could_be_misread_are_never_right() {
    let scratch = Scratch::new();
    scratch.write("in", "@+\n$\n@\n$\n");
    for (records, cause) in [
        ("1,1,\n2,0,\"x\n2,9,\n", "line 3: a quote is never closed"),
        ("1,0.99999999999999999,\n2,0,\n", "1 wrong"),
        ("1,1,\n2,1e-400,\n", "1 wrong"),
        ("1,1,\ncase,note,answer\n2,0,9\n", "line 3: "),
    ] {
        scratch
            .write("r", format!("case,answer,note\n{records}"))
            .run("gridbatch check in r")
            .code(1)
            .reports(cause);
    }
    scratch
        .write("r", "case,answer,note\n1,1.000000000000000000e+00,\n2,0.0,\"x\n\"")
        .ok("gridbatch check in r");
}

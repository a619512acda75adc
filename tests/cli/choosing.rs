//! Fields, conditions and lists of cases.

use serde_json::{Value, json};

use crate::scratch::Scratch;

#[test]
fn fields_are_added_to_records_and_a_hash_never_changes() {
    let scratch = Scratch::new();
    scratch.write("a", "+@#\n*..\n$\nTitle\n + @ #\r\n * . .\r\n$\n?\n$\n").write("b", "|-|-|\n");
    let ran = scratch.run("gridbatch solve a b --keep-going --format csv --fields rows,bytes,robots,candidates,answer | cut -d, -f1,2,5-");
    ran.reports("file,case,answer,error,rows,bytes,robots,candidates\na,1,2,,2,10,1,\na,2,2,,2,24,1,\n")
        .reports("\",,,,\nb,1,0,,1,6,,2\n");

    let records = scratch.ok("gridbatch solve a b --case 1 --format jsonl --fields hash,junk; gridbatch solve a --case 2 --format jsonl --fields hash");
    let records: Vec<Value> = records.lines().map(|line| line.parse().unwrap()).collect();
    // As `xxh128sum` gives them for the files in the judge's form.
    assert_eq!(
        [&records[0]["hash"], &records[1]["hash"], &records[2]["hash"]],
        [
            "6e59376eb48e46c8050922923279e44c",
            "9929458dd24dba935d30e97978793fd2",
            "6e59376eb48e46c8050922923279e44c"
        ]
    );
    assert_eq!([&records[0]["junk"], &records[1]["junk"]], [&json!(1), &Value::Null]);
    scratch.run("gridbatch solve a --fields rows").code(2).tells("--format");
}

#[test]
fn conditions_choose_the_same_cases_in_every_verb() {
    let scratch = Scratch::new();
    scratch.ok("gridbatch gen knights --size 2MB -o in; gridbatch solve in --format csv --fields survivors,rows | sed 1d > all");
    for (flags, awk) in [
        ("--where 'answer>=8'", "$5 >= 8"),
        ("--where 'answer < 3' --where survivors!=1 --where 'rows>9'", "$5 < 3 && $7 != 1 && $8 > 9"),
        ("--where rows=12 --where 'answer<=20' --case 100-", "$8 == 12 && $5 <= 20 && $2 >= 100"),
    ] {
        let expected = scratch.ok(&format!("awk -F, '{awk} {{ print $5 }}' all"));
        assert!(!expected.is_empty());
        scratch.run(&format!("gridbatch solve in {flags}")).code(0).prints(&expected);
        scratch.run(&format!("gridbatch extract in {flags} | gridbatch solve")).code(0).prints(&expected);
        let stats: Value = scratch.ok(&format!("gridbatch stats in {flags} --format json")).parse().unwrap();
        assert_eq!(stats["puzzles"][0]["cases"], expected.lines().count());
    }
    scratch.run("gridbatch solve in --where 'robots>=0'").code(0).prints("").tells("has the field `robots`");
    for (condition, cause) in [
        ("size>3", "answer, rows, cols"),
        ("answer", "quotes"),
        ("answer>1.5", "whole number"),
        ("hash=1", "32 hex"),
    ] {
        scratch.run(&format!("gridbatch solve in --where '{condition}'")).code(2).tells(cause);
    }
}

#[test]
fn a_list_of_any_length_comes_from_a_file() {
    let scratch = Scratch::new();
    let odd = scratch
        .ok("gridbatch gen killbots --count 200000 --side 2-4 -o in; gridbatch solve in | awk 'NR % 2'");
    scratch.run("seq 1 2 200000 > odd; gridbatch solve in --case @odd").code(0).prints(&odd);
    scratch
        .write("list", "\u{feff}case\r\n3\r\n\r\n1-2\r\n")
        .run("gridbatch solve data/killbots.in --case @list")
        .code(0)
        .prints("4\n2\n2\n");
    scratch.run("gridbatch solve data --case @list").code(2).prints("").tells("file,case");
    scratch.write("list", "").run("gridbatch solve data --case @list").code(0).prints("");
    scratch.write("list", "1\nx\n").run("gridbatch solve in --case @list").code(2).tells("list: line 2");
}

#[test]
fn records_of_several_inputs_come_back_as_a_list() {
    let scratch = Scratch::new();
    scratch.write("=a,\"b", "@\n$\n+@+\n$\n");
    let expected = scratch.ok("gridbatch solve data =a* --where 'answer=2' --format csv | tee list");
    scratch.run("gridbatch solve data =a* --case @list --format csv").code(0).prints(&expected);
    scratch
        .write("list", "data/knights.in,2-\n")
        .run("gridbatch solve data --case @list")
        .code(0)
        .prints("2\n1\n");
    scratch.run("gridbatch solve ./data --case @list").code(2).tells("none of the inputs");
}

#[test]
fn a_json_record_can_hold_its_case() {
    let scratch = Scratch::new();
    scratch.write("a", "Title\n + @\r\n$\n?\n$\n").write("b", "|-| \n$\n");
    let ran = scratch.run("gridbatch solve a b --keep-going --format jsonl --fields text,rows").code(1);
    let texts = ran.stdout.lines().map(|line| line.parse::<Value>().unwrap()["text"].clone());
    assert_eq!(Vec::from_iter(texts), [json!("+@\n$\n"), Value::Null, json!("|-|\n")]);
    scratch.run("gridbatch solve b --format csv --fields text").code(2).prints("").tells("spreadsheet");
}

#[test]
fn a_shard_of_a_folder_does_not_say_that_no_input_has_a_field() {
    let scratch = Scratch::new();
    for shard in ["1/100", "50/100"] {
        let ran = scratch.run(&format!("gridbatch solve data --shard {shard} --where 'knights>1'"));
        assert_eq!(ran.code(0).stderr, "");
    }
    scratch.run("gridbatch solve data/killbots.in --shard 1/2 --where 'knights>1'").tells("no input has");
}

use serde_json::{Value, json};

use crate::scratch::Scratch;

#[test]
fn the_figures_are_those_of_the_records_on_any_threads() {
    let scratch = Scratch::new();
    scratch.ok("gridbatch gen killbots --size 6MB -o in");
    let stats = scratch.ok("gridbatch stats in --format json -j 1");
    scratch.run("gridbatch stats in --format json -j 5").prints(&stats);
    let stats = &stats.parse::<Value>().unwrap()["puzzles"][0];
    let records =
        scratch.ok("gridbatch solve in --format jsonl --fields rows,cols,bytes,robots,fastbots,junk");
    let records: Vec<Value> = records.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!([&stats["cases"], &stats["bytes"]], [records.len(), scratch.read("in").len()]);

    assert_eq!(stats["fields"].as_array().unwrap().len(), 7);
    for figures in stats["fields"].as_array().unwrap() {
        let mut values: Vec<_> = records
            .iter()
            .map(|record| record[figures["field"].as_str().unwrap()].as_u64().unwrap())
            .collect();
        let holder = values.iter().position(|value| figures["greatest"] == *value).unwrap();
        assert_eq!(
            figures["greatest_in"],
            json!({"file": "in", "case": holder + 1, "offset": records[holder]["offset"]})
        );
        values.sort_unstable();
        assert_eq!(
            ["least", "median", "greatest"].map(|key| &figures[key]),
            [0, (values.len() - 1) / 2, values.len() - 1].map(|at| values[at])
        );
    }
}

#[test]
fn bad_cases_are_counted_and_three_puzzles_fit_one_screen() {
    let scratch = Scratch::new();
    scratch.write("data/b.in", "@?\n$\n".repeat(50) + "@" + &"+".repeat(5000) + "\n$\n");
    let ran = scratch
        .run("gridbatch stats data")
        .code(1)
        .tells("50 bad cases")
        .reports("killbots: 2 files, 55 cases, 50 bad");
    let ran = ran.reports("data/b.in case 51").reports("~ is approximate");
    assert!(ran.stdout.lines().count() <= 24);
    scratch.run("gridbatch stats < /dev/null").code(0).prints("no cases\n");
}

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| gridbatch::fuzzing::parser(gridbatch::Puzzle::Killbots, text));

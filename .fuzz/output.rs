//! What a program prints.
#![no_main]

libfuzzer_sys::fuzz_target!(|output: &[u8]| banz::programs::replay::replay(output, &std::env::home_dir().unwrap()));

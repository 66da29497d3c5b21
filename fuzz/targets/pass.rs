#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| parlor::internals::fuzz::pass(bytes));

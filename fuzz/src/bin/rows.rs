#![no_main]

use ravelin_fuzz::decoders;

ravelin_fuzz::target!(decoders::rows, Vec::new());
